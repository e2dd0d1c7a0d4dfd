package contract

import "strings"

// Delegate names jev-gui-delegate, whose version-1 contracts the parser converts.
const Delegate = "jev-gui-delegate"

// DelegateKinds are the kinds of that project's predicates.
var DelegateKinds = strings.Fields("exists absent text value attribute checked url tab_count file url_path url_path_prefix url_query changed")

// DelegateKind is the `kind` of the predicate that a condition was made from.
func DelegateKind(c Condition) string {
	for i, set := range []bool{
		c.Exists != nil, c.Absent != nil, c.Text != nil, c.Value != nil && c.Attribute == "", c.Attribute != "", c.Checked != nil,
		c.URL != nil, c.Tabs != nil, c.File != nil, c.URLPath != nil, c.URLUnder != nil, c.URLQuery != nil,
	} {
		if set {
			return DelegateKinds[i]
		}
	}
	return "other"
}

// AfterSuffix ends the id of the step that checks a `copy`'s `after`. No id of that project's can have it.
const AfterSuffix = ".after"

// AddedSuffix ends the id of a step that goes between surfaces, which that project's results do not list.
const AddedSuffix = ".added"
