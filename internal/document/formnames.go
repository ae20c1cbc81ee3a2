package document

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// NewForm joins the forms of a document's files, whose boxes are on the document's pages and still have the files' own
// names and texts. The first field with a name keeps it.
func NewForm(files [][]FormField) *Form {
	form, names := &Form{}, nameSet{}
	for _, boxes := range files {
		boxes = slices.Clone(boxes)
		for _, group := range fieldsAmong(boxes) {
			settleField(group, names)
		}
		form.Fields = append(form.Fields, boxes...)
	}
	form.Boxes = len(form.Fields)
	return form
}

// fieldsAmong groups one file's boxes by the field that they show. A box without a name shares nothing.
func fieldsAmong(boxes []FormField) (groups [][]*FormField) {
	for i, box := range boxes {
		known := slices.IndexFunc(groups, func(g []*FormField) bool { return box.Name != "" && g[0].Name == box.Name && g[0].Type == box.Type })
		if known < 0 {
			known, groups = len(groups), append(groups, nil)
		}
		groups[known] = append(groups[known], &boxes[i])
	}
	return groups
}

// settleField brings the boxes of one field within the limits of Paraph's fields, and makes them agree.
func settleField(group []*FormField, names nameSet) {
	first := *group[0]
	rules, _ := first.Type.Rules() // inspection gives only known types
	name, buttons, text := names.claim(fieldName(first.Name), MaxFieldName), nameSet{}, ""
	for _, f := range group {
		if !rules.OneOfGroup() {
			f.Option = ""
		} else if f.Option = buttons.claim(cmp.Or(shortened(oneLine(f.Option), MaxName), "?"), MaxName); f.Text != "" {
			f.Text = f.Option
		}
		text = cmp.Or(text, norm.NFC.String(f.Text))
	}
	if rules.Takes(OptionsMember) {
		// A list that is past the limits is still answered, by typing.
		if first.Options = usableOptions(first.Options); first.Options == nil {
			first.Type = CustomText
		}
	}
	for _, f := range group {
		if f.Name != name && fieldName(f.Name) == name {
			f.FullName = f.Name
		}
		f.Label = shortened(cmp.Or(f.Label, labelIn(f.Name)), MaxName)
		f.Name, f.Type, f.Text, f.Options = name, first.Type, text, first.Options
		f.Required, f.ReadOnly, f.Multiline = first.Required, first.ReadOnly, first.Multiline
		if utf8.RuneCountInString(text) > f.MaxLength {
			f.MaxLength, f.Comb = 0, 0
		}
	}
}

// usableOptions leaves out entries that are blank or repeated, and returns nil for a list that no field can have.
func usableOptions(listed []string) (options []string) {
	for _, option := range listed {
		option = norm.NFC.String(oneLine(option))
		if option == "" || slices.Contains(options, option) {
			continue
		}
		if options = append(options, option); len(options) > MaxOptions || utf8.RuneCountInString(option) > MaxName {
			return nil
		}
	}
	return options
}

// nameSet holds the names that are in use.
type nameSet map[string]bool

// claim returns the name if it is free, and otherwise numbers it: "city (2)".
func (taken nameSet) claim(name string, limit int) string {
	free := name
	for n := 2; taken[free]; n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		free = shortened(name, limit-len(suffix)) + suffix
	}
	taken[free] = true
	return free
}

// fieldName keeps the end of a long name, where forms have the field's own part, after a hash of the whole.
func fieldName(full string) string {
	name := []rune(norm.NFC.String(WithoutControls(oneLine(full))))
	if len(name) <= MaxFieldName {
		return cmp.Or(string(name), "unnamed")
	}
	hash := fmt.Sprintf("%.3x~", sha256.Sum256([]byte(full)))
	return hash + string(name[len(name)-MaxFieldName+len(hash):])
}

var wordsOnly = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pM][\pL\pM _/'?-]{2,}$`) })

// labelIn returns a name's last part if it is words, and so tells a signer more than no label does.
func labelIn(name string) string {
	if last := name[strings.LastIndex(name, ".")+1:]; wordsOnly().MatchString(last) {
		return strings.ReplaceAll(last, "_", " ")
	}
	return ""
}

func shortened(text string, limit int) string {
	letters := []rune(norm.NFC.String(text))
	if len(letters) <= limit {
		return string(letters)
	}
	return string(letters[:limit-1]) + "…"
}
