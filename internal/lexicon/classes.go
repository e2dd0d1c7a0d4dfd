package lexicon

import (
	"slices"
	"strings"
)

// A Class is some words that play one part. They are listed in classes.txt.
type Class string

// The classes.
const (
	Negation     Class = "negation"      // not, without
	LateNegation Class = "late negation" // one that follows its verb
	Denial       Class = "denial"        // what turns the next words of a message round: could not be
	Undoing      Class = "undoing"       // stop following
	SwitchingOff Class = "switching off" // what turns a checkbox's meaning round
	WayOut       Class = "way out"       // cancel, close
	ScreenPart   Class = "screen part"   // what can be closed or cancelled without harm
	Toward       Class = "toward"        // back to…
	Everything   Class = "everything"    // all, permanently
	Showing      Class = "showing"       // view, browse
	Rank         Class = "rank"          // what makes another role or person of one: super, junior
	Creation     Class = "creation"      // create, add
	Repetition   Class = "repetition"    // confirm, again
	Secret       Class = "secret"        // what a field for a secret is called
	ControlKind  Class = "control kind"  // button, link
	Everyday     Class = "everyday"      // other words that are nobody's name
	Unit         Class = "unit"          // what may follow an amount without changing it
	Aspect       Class = "aspect"        // what makes a field one about a thing, and not for it: content type
	Yes          Class = "yes"
	No           Class = "no"
	Confirming   Class = "confirming"  // a popup's OK
	RowAction    Class = "row action"  // a link that each row has
	PagingBack   Class = "paging back" // previous month
	PagingOn     Class = "paging on"
	LeadingOn    Class = "leading on"  // a form's button for its next page
	BackingOut   Class = "backing out" // one that does not send it
	SendingOff   Class = "sending off" // one that does
)

// The classes by which errand copes with a page.
const (
	Menu       Class = "menu"       // more actions, options
	Opening    Class = "opening"    // what else a menu's name may say
	Commanding Class = "commanding" // what is a deed, and no view
	Searching  Class = "searching"  // search, filter
	Password   Class = "password"   // what a password box is called
	AnyAnswer  Class = "any answer" // an option that any list may have
	Announcing Class = "announcing" // what a tour or a promotion says
	Later      Class = "later"      // its way out: not now, skip
	Declining  Class = "declining"  // the way out that only an offer has
	AnyFile    Class = "any file"   // what any upload may be called
	Closing    Class = "closing"
	Cookies    Class = "cookies"
	Refusing   Class = "refusing" // a consent banner's way out
	Caution    Class = "caution"  // what a warning says
	Terms      Class = "terms"
	Deciding   Class = "deciding"    // an answer to a question about the work
	Content    Class = "content"     // what a page's main editor is called
	Editing    Class = "editing"     // what else that name may say
	Remark     Class = "remark"      // a text beside the main one
	Storing    Class = "storing"     // what any form's button may say
	StoringOne Class = "storing one" // those of them that may go on to say what is stored
	Qualifying Class = "qualifying"  // what makes another deed of it: as a draft, and close
	Updating   Class = "updating"
	Assenting  Class = "assenting" // a bare yes to a question
	Onward     Class = "onward"    // a form's button that says nothing of what it does
)

func readClasses() map[Class]list {
	classes := map[Class]list{}
	for _, line := range linesOf("classes.txt") {
		if name, wordings, ok := strings.Cut(line, ":"); ok {
			l := classes[Class(name)]
			l.add(wordings, place{})
			classes[Class(name)] = l
		}
	}
	return classes
}

// Is reports whether the whole text, articles aside, is one wording of the class.
func (c Class) Is(text string) bool {
	words := withoutFillers(stems(text))
	n, _ := lists().classes[c].prefix(words)
	return n > 0 && n == len(words)
}

// In reports whether the text has a wording of the class.
func (c Class) In(text string) bool { return len(lists().classes[c].find(stems(text))) > 0 }

// Begins reports whether the text begins with a wording of the class.
func (c Class) Begins(text string) bool {
	n, _ := lists().classes[c].prefix(stems(text))
	return n > 0
}

// Ends reports whether the text ends with a wording of the class.
func (c Class) Ends(text string) bool { return c.suffix(stems(text)) > 0 }

// suffix is the length of the longest wording that the words end with.
func (c Class) suffix(words []string) int {
	for start := range words {
		if n, _ := lists().classes[c].prefix(words[start:]); start+n == len(words) {
			return n
		}
	}
	return 0
}

// Adds reports whether the text has a wording of the class that the other lacks.
func (c Class) Adds(text, other string) bool {
	had := lists().classes[c].find(stems(other))
	return slices.ContainsFunc(lists().classes[c].find(stems(text)), func(p place) bool { return !slices.Contains(had, p) })
}

// Any reports whether a wording of the class stands in a relation to the text, such as [Phrase.Means].
func (c Class) Any(relation func(wording, text Phrase) bool, text string) bool {
	phrase := Read(text)
	for wording := range lists().classes[c].places {
		if relation(phraseOf(strings.Fields(wording)), phrase) {
			return true
		}
	}
	return false
}

// Only reports whether the text has nothing but articles and wordings of the classes.
func Only(text string, classes ...Class) bool {
	for words := stems(text); len(words) > 0; {
		longest, _ := lists().fillers.prefix(words)
		for _, c := range classes {
			n, _ := lists().classes[c].prefix(words)
			longest = max(longest, n)
		}
		if longest == 0 {
			return false
		}
		words = words[longest:]
	}
	return true
}

// Known reports whether a word is part of any listed wording. A capitalised word that is not may be a name.
func Known(word string) bool {
	return !slices.ContainsFunc(stems(word), func(stem string) bool { return !lists().known[stem] })
}
