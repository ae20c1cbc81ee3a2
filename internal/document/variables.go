package document

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Limits on the variables of a document. They are in its item, and so count towards its room too.
const (
	MaxVariables    = 200
	MaxVariableName = 64
	MaxVariableText = 10_000
)

// ValueBraceWidth is the percentage of its usual width at which a value's opening brace is set. No reader notices it,
// and it tells the search for anchors that this brace opens no placeholder.
const ValueBraceWidth = 93

// OpeningBraces are the characters that can start a placeholder.
const OpeningBraces = "{｛"

// Variables holds the text for each placeholder such as {{svc:var:salary}} in a DOCX, by name.
type Variables map[string]string

// VariablesMissing is the cause of a failed conversion. It takes the names, between commas.
var VariablesMissing = lang.T("docx.variables_missing")

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_. -]*$`) })

// Clean checks the variables as a sender gives them, and returns them trimmed.
func (v Variables) Clean() (Variables, error) {
	if len(v) == 0 {
		return nil, nil
	}
	if len(v) > MaxVariables {
		return nil, problem.Invalid(lang.T("variables.too_many").With(MaxVariables), "variables")
	}
	clean, nameOf := Variables{}, map[string]string{}
	for _, given := range slices.Sorted(maps.Keys(v)) {
		name, err := cleanText(given, MaxVariableName)
		if err != nil || !variableName().MatchString(name) {
			return nil, problem.Invalid(lang.T("variables.bad_name").With(MaxVariableName), "variables", given)
		}
		if other, taken := nameOf[VariableKey(name)]; taken {
			return nil, problem.Invalid(lang.T("variables.same_name").With(other), "variables", given)
		}
		nameOf[VariableKey(name)] = name
		if clean[name], err = cleanText(lineEnds.Replace(v[given]), MaxVariableText, "variables", given); err != nil {
			return nil, err
		}
		if strings.ContainsFunc(clean[name], func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
			return nil, problem.Invalid(lang.T("variables.control_character"), "variables", given)
		}
	}
	return clean, nil
}

// ByKey returns the values under their VariableKey.
func (v Variables) ByKey() map[string]string {
	values := make(map[string]string, len(v))
	for name, value := range v {
		values[VariableKey(name)] = value
	}
	return values
}

// HoldBraces reports whether a value could be taken for a placeholder.
func (v Variables) HoldBraces() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(v)), func(value string) bool { return strings.ContainsAny(value, OpeningBraces) })
}

// VariableKey is a name without what makes no difference: capitals, spaces and invisible characters.
func VariableKey(name string) string {
	return strings.ToLower(norm.NFKC.String(fillers().ReplaceAllString(name, "")))
}

// VariablePattern matches a variable's placeholder. Its one group is the name.
func VariablePattern(prefix string) *regexp.Regexp {
	const opening, closing = `[` + OpeningBraces + `]` + gap, `[}｝]`
	return regexp.MustCompile(opening + opening + variableStart(prefix) + `([^{}｛｝]{1,128})` + closing + gap + closing)
}

// VariableTrace matches what a printed page shows of a variable's placeholder, even of one that lacks a brace
// or has its braces turned round by a right-to-left line. Its one group is the name, or the start of it.
func VariableTrace(prefix string) *regexp.Regexp {
	return regexp.MustCompile(`[{}｛｝]` + gap + variableStart(prefix) + gap + `([\pL\pM\pN_.-]{0,64})`)
}

func variableStart(prefix string) string {
	const colon = gap + `[:：]`
	return typeset(prefix) + colon + gap + typeset("var") + colon
}
