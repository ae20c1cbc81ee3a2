package lang

import "encoding/json"

// ArgumentOf returns the first argument of a message, if this text is that message or has it among its arguments.
// It is empty unless that argument is a string.
func (t Text) ArgumentOf(message Text) (argument string) {
	var args []json.RawMessage
	_ = json.Unmarshal([]byte(t.args), &args) // a text without arguments has nothing to read
	for _, arg := range args {
		if t.id == message.id {
			_ = json.Unmarshal(arg, &argument)
			return argument
		}
		var inner Text
		if json.Unmarshal(arg, &inner) == nil && argument == "" {
			argument = inner.ArgumentOf(message)
		}
	}
	return argument
}
