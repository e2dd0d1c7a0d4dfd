package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

const mostColumns = 16384

// openJSONLines reads the file once for its keys, which are the columns.
func openJSONLines(start func() *lines, opt Options) (header, records, error) {
	var keys record
	places := map[string]int{}
	for source := start(); ; {
		fields, err := nextObject(source)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return header{}, nil, err
		}
		for _, f := range fields {
			if _, known := places[f.folded]; !known {
				places[f.folded], keys.cells = len(keys.cells), append(keys.cells, f.key)
			}
		}
		if len(places) > mostColumns {
			return header{}, nil, faultAt(source.number, "the objects have more than %d different keys; give every row the same ones", mostColumns)
		}
	}
	h, source := headerOf(keys, opt), start()
	return h, func() (record, error) {
		fields, err := nextObject(source)
		r := record{line: source.number, cells: make([]string, len(keys.cells)), faults: map[int]string{}}
		for _, at := range h.wanted {
			r.faults[at] = `is missing from this line; write "" or null for an empty value`
		}
		seen := map[int]bool{}
		for _, f := range fields {
			at, known := places[f.folded]
			if !known {
				return r, faultAt(r.line, "the file changed while it was read; try again")
			}
			if r.cells[at], r.faults[at] = f.text, ""; seen[at] {
				r.faults[at] = "is given twice in this line; remove one"
			}
			seen[at] = true
		}
		return r, err
	}, h.mistake(opt)
}

type field struct{ key, folded, text string }

// nextObject returns the fields of the next object that has any, in order.
func nextObject(source *lines) (fields []field, err error) {
	for len(fields) == 0 {
		line, err := source.nextFilled()
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(line, "[") {
			return nil, faultAt(source.number, "this is a JSON array, and JSON Lines has one object on each line; `jq -c '.[]'` converts it")
		}
		if err := json.Unmarshal([]byte(line), &struct{}{}); err != nil || line[0] != '{' {
			return nil, faultAt(source.number, `this line is not one whole JSON object; write each row on one line, as in {"name": "Ann"}`)
		}
		// The line is valid, so nothing below can fail.
		decoder := json.NewDecoder(strings.NewReader(line))
		for _, _ = decoder.Token(); decoder.More(); {
			token, _ := decoder.Token()
			var value json.RawMessage
			_ = decoder.Decode(&value)
			if key := trim(token.(string)); key != "" {
				fields = append(fields, field{key, Fold(key), textOf(value)})
			}
		}
	}
	return fields, nil
}

// textOf is a string's content, nothing for null, and any other value as it is spelt.
func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it is valid
	return compact.String()
}
