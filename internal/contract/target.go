package contract

import "encoding/json"

// targetMap is a Target without its methods.
type targetMap Target

// MarshalJSON writes a string when only Text is set, else a map.
func (t Target) MarshalJSON() ([]byte, error) {
	if t.isText() {
		return json.Marshal(t.Text)
	}
	return json.Marshal(targetMap(t.AsMap()))
}

// UnmarshalJSON reads a string or a map.
func (t *Target) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	*t = Target{}
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, &t.Text)
	}
	return json.Unmarshal(data, (*targetMap)(t))
}

func (t Target) isText() bool { return t.Text != "" && t == Target{Text: t.Text} }

// AsMap keeps the Text of a target that was narrowed in code, as its name.
func (t Target) AsMap() Target {
	if t.Name == "" {
		t.Name = t.Text
	}
	t.Text = ""
	return t
}
