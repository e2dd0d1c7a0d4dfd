package parse

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
)

type object = map[string]any

// Schema returns the format as JSON Schema 2020-12, for editors. [Contract] has
// the last word: it forgives more spellings, and checks what a schema cannot.
func Schema() []byte {
	root := closed(object{
		"$schema":       about("Where an editor finds this schema.", object{"type": "string"}),
		"version":       about("The version of the format.", object{"const": contract.Version}),
		"goal":          about("The end state, in a sentence.", ref("words")),
		"start":         about("The URL to open first, or a program or window. Without it, the task starts on the session's current page.", anyOf(ref("url"), placeSchema())),
		"session":       about("Tasks with the same session name share tabs and sign-ins.", with(ref("words"), "pattern", contract.SessionPattern)),
		"key":           about("An idempotency key: running the same task with it again starts nothing.", ref("words")),
		"scope":         about("What the task may do.", scopeSchema()),
		"inputs":        about("Texts that the contract uses as {{name}}.", object{"type": "object", "additionalProperties": inputSchema()}),
		"steps":         about("What to do, in order. Without steps the task runs in goal mode.", oneOrList(ref("step"), 0)),
		"whenever":      about("Steps to do whenever their `if` holds, such as closing a banner.", oneOrList(with(ref("step"), "required", []string{"if"}), 0)),
		"success":       about("Conditions that all hold when the goal is met; or `writes`, if only the server's answer shows it.", object{"anyOf": []object{ref("conditions"), {"const": "writes"}}}),
		"stop":          about("Conditions, any one of which blocks the task.", oneOrList(ref("condition"), 0)),
		"pause":         about("Conditions, any one of which pauses the task.", oneOrList(ref("condition"), 0)),
		"browser":       about("Where the task runs, unless the call says otherwise, and what the page is told of it.", browserSchema()),
		"result_fields": about("Add this project's fields to every result.", object{"const": contract.Delegate}),
		"timeout":       about("The `timeout` of each step that has none of its own.", timeSchema()),
		"budget": about("Limits on the whole task.", closed(object{
			"seconds":     about("Running time; 180 by default.", anyOf(integer(1), object{"type": "string", "pattern": `^(\d+[hms])+$`})),
			"steps":       about("Steps beyond those listed; 60 by default.", integer(0)),
			"model_calls": about("Calls to a model; 60 by default.", integer(0)),
		})),
	})
	maps.Copy(root, object{
		"$schema":     "https://json-schema.org/draft/2020-12/schema",
		"title":       "errand contract",
		"description": "One task for errand.",
		"required":    []string{"goal", "success"},
		"$defs": object{
			"text":       object{"type": []string{"string", "number", "boolean"}},
			"words":      with(ref("text"), "pattern", `\S`),
			"see":        about("The pixels show this text.", ref("words")),
			"url":        object{"type": "string", "pattern": `\S`},
			"path":       object{"type": []string{"string", "number"}, "pattern": `\S`},
			"effect":     object{"enum": contract.Effects},
			"target":     targetSchema(),
			"condition":  conditionSchema(),
			"conditions": oneOrList(ref("condition"), 1),
			"step":       stepSchema(),
		},
	})
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // only maps, lists and strings
	}
	return append(data, '\n')
}

func ref(name string) object { return object{"$ref": "#/$defs/" + name} }

func with(o object, key string, value any) object {
	o[key] = value
	return o
}

func about(text string, o object) object { return with(o, "description", text) }

func anyOf(options ...object) object { return object{"anyOf": options} }

func integer(least int) object { return object{"type": "integer", "minimum": least} }

func flag(text string) object { return about(text, object{"type": "boolean"}) }

func closed(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func oneOrList(item object, least int) object {
	return anyOf(object{"type": "array", "items": item, "minItems": least}, item)
}

func eachRequired(keys ...string) []object {
	var each []object
	for _, key := range keys {
		each = append(each, object{"required": []string{key}})
	}
	return each
}

func scopeSchema() object {
	origin := object{"type": "string", "pattern": `^(https?://)?(\*\.)?[^/*@\s]+/?$`}
	return closed(object{
		"origins":       about("Origins that it may visit and act in; *.example.com covers subdomains. By default, that of `start`.", oneOrList(origin, 0)),
		"programs":      about("Desktop programs that it may act in.", oneOrList(ref("words"), 0)),
		"actions":       about("Operations that it may use; by default, all.", oneOrList(object{"enum": slices.Concat(contract.Ops, contract.Heads)}, 0)),
		"effects":       about("Effects that it may cause without asking; by default none, local and submit.", oneOrList(ref("effect"), 0)),
		"read":          about("Folders that it may upload from.", oneOrList(ref("words"), 0)),
		"write":         about("Folders that it may save files in.", oneOrList(ref("words"), 0)),
		"labels":        about("The only labels that a model may be sent.", oneOrList(ref("text"), 0)),
		"confirm_risky": flag("Stop before each risky step that its `allow` does not cover."),
	})
}

func inputSchema() object {
	return anyOf(ref("text"), with(closed(object{
		"value":   about("The text.", ref("text")),
		"env":     about("The environment variable that holds the text, which is then secret.", object{"type": "string", "pattern": envName.String()}),
		"totp":    about("The environment variable that holds a Base32 seed. The text is its current one-time code.", object{"type": "string", "pattern": envName.String()}),
		"secret":  flag("Never store or show the text, nor send it to a model."),
		"pending": flag("Ask the caller for the text when a step first needs it."),
		"purpose": about("What the text is for.", ref("text")),
	}), "not", object{"required": []string{"value", "env"}}))
}

func targetSchema() object {
	role := anyOf(object{"enum": slices.Concat(contract.Roles, slices.Sorted(maps.Keys(contract.RoleAliases)))},
		object{"type": "string", "pattern": `^(doc|graphics)-|\{\{`})
	return anyOf(about("What a person would call the control.", ref("words")), with(closed(object{
		"role":      about("Its ARIA role.", role),
		"name":      about("Its whole name, label, placeholder or text.", ref("words")),
		"describe":  about("A description, matched by meaning.", ref("words")),
		"id":        about("Its DOM id, test id or automation id.", ref("words")),
		"css":       about("A CSS selector.", ref("words")),
		"ref":       about("A ref from an observation or a result.", ref("words")),
		"see":       about("Its whole text, read from the pixels: for a canvas.", ref("words")),
		"nth":       about("Which match, from 1, in document order.", integer(1)),
		"within":    about("The row, card, group, dialog or frame that holds it, or text in that.", ref("target")),
		"exact":     flag("Take role and name to the letter, and break no ties."),
		"frame":     about("With `exact`: the whole URL of its document.", ref("words")),
		"otherwise": about("With `exact`: a description to choose by, if the other keys do not single it out.", ref("words")),
		"focused":   flag("Alone, in `type`: wherever the caret is."),
	}), "anyOf", eachRequired("role", "name", "describe", "id", "css", "ref", "see", "focused")))
}

func conditionSchema() object {
	subject := func() object { return with(ref("target"), "not", object{"type": "boolean"}) }
	o := closed(object{
		"text":      about("Visible text contains this, ignoring case and spacing.", ref("text")),
		"see":       about("The pixels show this text.", ref("words")),
		"url":       about("The URL contains this.", ref("words")),
		"title":     about("The title contains this.", ref("words")),
		"exists":    about("This target is visible.", subject()),
		"absent":    about("This target is not visible.", subject()),
		"value":     about("The control `in` has exactly this value.", ref("text")),
		"checked":   flag("The control `in` is on, or off."),
		"count":     about("This many elements match `in`.", integer(0)),
		"in":        about("The target of text, value, checked or count.", ref("target")),
		"file":      about("This file exists and is not empty.", ref("path")),
		"not":       about("This condition does not hold.", ref("condition")),
		"any":       about("One or more of these conditions hold.", ref("conditions")),
		"exact":     flag("`text`, `url` and `title` must be equal, not just contained."),
		"compare":   about("How the control's value stands to `value`; equal by default.", object{"enum": contract.Comparisons}),
		"attribute": about("What to compare in place of the control's value.", object{"enum": contract.Attributes}),
		"url_path":  about("The URL's path is this.", ref("words")),
		"url_under": about("The URL's path lies below this one.", ref("words")),
		"url_query": about("Each parameter occurs once in the URL, with this value.", object{"type": "object", "minProperties": 1, "additionalProperties": ref("text")}),
		"errors":    about("The page has had at most this many exceptions, console errors and failed requests since the task began.", integer(0)),
		"tabs":      about("The task has this many tabs.", integer(0)),
	})
	o["anyOf"] = append(eachRequired("exact"), object{"properties": object{"text": ref("words")}})
	in := []string{"in"}
	o["minProperties"] = 1
	o["dependentRequired"] = object{"value": in, "checked": in, "count": in, "compare": []string{"value"}, "attribute": []string{"value"}}
	o["dependentSchemas"] = object{"in": anyOf(eachRequired("text", "value", "checked", "count")...)}
	return o
}

func stepSchema() object {
	properties := object{
		"value":     about("The text to enter, the labels to select or the files to upload.", oneOrList(ref("text"), 0)),
		"append":    flag("Add to the field's text instead of replacing it."),
		"in":        about("Where to press the key, or what to scroll.", ref("target")),
		"to":        about("Where to drop, the file or folder/ to download to, or the file to write what is read to.", ref("target")),
		"as":        about("The output's name, which later steps can use as {{name}}.", ref("words")),
		"all":       flag("Read every match."),
		"by":        about("How many pixels to scroll up or down.", integer(1)),
		"full_page": flag("Picture the whole page, and not only what the window shows."),
		"intent":    about("What the step is for, in words.", ref("words")),
		"allow": about("The control and the page on which the step may act without confirmation.", oneOrList(with(closed(object{
			"name": about("The control's exact name.", ref("words")),
			"url":  about("The page's whole URL.", ref("words")),
		}), "required", []string{"url"}), 1)),
		"id":     about("A name for the step in results.", ref("words")),
		"if":     about("Skip the step unless this holds.", ref("conditions")),
		"expect": about("What must hold after the step.", oneOrList(ref("condition"), 0)),
		"effect": about("What the step does to the world; local by default.", ref("effect")),
		"dialog": about("The answer to a JavaScript dialog that the step raises.", anyOf(
			object{"enum": []string{"accept", "dismiss"}},
			with(closed(object{"accept": about("The text for a prompt.", ref("text"))}), "required", []string{"accept"}))),
		"timeout": about("The time for finding the control, and again for `expect`; 10s by default. A number counts seconds.", timeSchema()),
	}
	perOp := object{}
	var bare []contract.Op
	for _, op := range contract.Ops {
		spec := opSpecs[op]
		properties[string(op)] = about(spec.about, argumentSchema(op))
		keys := slices.Concat([]string{string(op)}, spec.takes, commonKeys)
		rule := object{}
		if spec.needs != "" {
			rule["required"] = []string{spec.needs}
			if !slices.Contains(keys, spec.needs) {
				keys = append(keys, spec.needs)
			}
		}
		switch op {
		case contract.Fill, contract.Type:
			rule["properties"] = object{"value": ref("text")}
		case contract.Upload:
			rule["properties"] = object{"value": oneOrList(ref("path"), 1)}
		case contract.Read:
			rule = anyOf(eachRequired("as", "to")...)
		case contract.Download:
			rule["properties"] = object{"to": ref("path")}
		}
		perOp[string(op)] = with(rule, "propertyNames", object{"enum": keys})
		if spec.arg == trueArg {
			bare = append(bare, op)
		}
	}
	maps.Copy(properties, dataSchema())
	step := with(closed(properties), "anyOf", eachRequired(append(opKeys(), blockRules(perOp)...)...))
	return anyOf(with(step, "dependentSchemas", perOp), object{"enum": bare})
}

func argumentSchema(op contract.Op) object {
	switch opSpecs[op].arg {
	case trueArg:
		return object{"const": true}
	case urlArg:
		return ref("url")
	case placeArg:
		return placeSchema()
	case textArg:
		return ref("words")
	case keyArg:
		return with(ref("text"), "minLength", 1)
	case scrollArg:
		return anyOf(object{"enum": directions}, ref("target"))
	case conditionArg:
		return ref("conditions")
	case pathArg:
		return ref("path")
	case sizeArg:
		return object{"type": "string", "pattern": `^\d+ ?[xX×] ?\d+$|\{\{`}
	}
	return ref("target")
}

func timeSchema() object {
	return anyOf(object{"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1000}, object{"type": "string", "pattern": `^\d`})
}
