package api

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// docExample is a piece of JSON in a page of the docs.
type docExample struct {
	place, text string
	// path is the fixed end of the URL that a shell command posts it to, if that is known.
	path string
	// sent is true for a command's body, and partial for members without their braces.
	sent, partial bool
}

// computed stands for a value that the shell or jq puts in.
const computed = "$computed"

var (
	fencedBlock = regexp.MustCompile("(?sm)^ *```(\\w*)\n(.*?)^ *```$")
	inlineJSON  = regexp.MustCompile("`(\\{\"[^`]*\\})`")
	httpBody    = regexp.MustCompile(`(?ms)^(?:\d{3} )?(\{\n.*?^\}|\{[^\n]*\})$`)
	// htmlCommands are those of the reference's guide.
	htmlCommands = regexp.MustCompile(`(?s)<pre>(.*?)</pre>`)
	// shellWord knows quotes, and a command substitution that holds no bracket.
	shellWord  = `(?:'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'"|)])+`
	shellBody  = regexp.MustCompile(`(?:-d|--data|--data-raw|--json) +(['"]\{)`)
	wholeWord  = regexp.MustCompile(`^` + shellWord)
	wordPart   = regexp.MustCompile(`'[^']*'|"(?:[^"\\]|\\.)*"|[^'"]+`)
	expansion  = regexp.MustCompile(`\$\(\(.*?\)\)+|\$\(.*?\)|\$\w+`)
	assignment = regexp.MustCompile(`(?m)^(\w+)=('".*)$`)
	jqBody     = regexp.MustCompile(`jq (?:[^'|\n]* )?'(\{[^']*\})' *\|\s*([^|\n]*)(?:-d|--json) @-`)
	jqToken    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\w+:|[.$][a-z_][\w.\[\]]*\w|\$\w`)
	pathEnd    = regexp.MustCompile(`(/[a-z-]+)"? `)
)

// examplesIn finds the JSON in a page: in blocks, in commands, and in code within a sentence.
func examplesIn(name, page string) (found []docExample) {
	placeOf := func(offset int) string { return fmt.Sprintf("%s:%d", name, strings.Count(page[:offset], "\n")+1) }
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(page, -1) {
		place, text := placeOf(at[0]), strings.TrimSpace(page[at[4]:at[5]])
		switch page[at[2]:at[3]] {
		case "json":
			if strings.HasPrefix(text, `"`) {
				found = append(found, docExample{place: place, text: "{" + text + "}", partial: true})
			} else {
				found = append(found, docExample{place: place, text: text})
			}
		case "http":
			for _, match := range httpBody.FindAllStringSubmatch(text, -1) {
				found = append(found, docExample{place: place, text: match[1]})
			}
		case "sh", "bash", "console":
			found = append(found, bodiesIn(place, strings.ReplaceAll(text, "\\\n", ""))...)
		}
	}
	for _, at := range htmlCommands.FindAllStringSubmatchIndex(page, -1) {
		found = append(found, bodiesIn(placeOf(at[0]), strings.ReplaceAll(page[at[2]:at[3]], "\\\n", ""))...)
	}
	for _, at := range inlineJSON.FindAllStringSubmatchIndex(page, -1) {
		// A sentence may give only the outline of a body.
		if text := page[at[2]:at[3]]; json.Valid([]byte(text)) {
			found = append(found, docExample{place: placeOf(at[0]), text: text})
		}
	}
	return found
}

func bodiesIn(place, script string) (found []docExample) {
	variables := map[string]string{}
	for _, match := range assignment.FindAllStringSubmatch(script, -1) {
		variables["$"+match[1]] = unquote(match[2], variables)
	}
	for _, at := range shellBody.FindAllStringSubmatchIndex(script, -1) {
		command := script[strings.LastIndex(script[:at[0]], "\n")+1 : at[0]]
		text := unquote(wholeWord.FindString(script[at[2]:]), variables)
		found = append(found, docExample{place: place, text: text, path: pathIn(command), sent: true})
	}
	for _, match := range jqBody.FindAllStringSubmatch(script, -1) {
		found = append(found, docExample{place: place, text: match[1], path: pathIn(match[2]), sent: true})
	}
	return found
}

func pathIn(command string) string {
	if match := pathEnd.FindStringSubmatch(strings.ReplaceAll(command, "application/json", "")); match != nil {
		return match[1]
	}
	return ""
}

// unquote does to a word what the shell does.
func unquote(word string, variables map[string]string) string {
	return wordPart.ReplaceAllStringFunc(word, func(part string) string {
		if strings.HasPrefix(part, "'") {
			return strings.Trim(part, "'")
		}
		part = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(part, `"`), `"`), `\"`, `"`)
		return expansion.ReplaceAllStringFunc(part, func(name string) string {
			if value, known := variables[name]; known {
				return value
			}
			return computed
		})
	})
}

// value parses the example. Names get the quotes that jq can do without, and what is computed becomes the string computed.
func (e docExample) value() (value any, err error) {
	text := jqToken.ReplaceAllStringFunc(e.text, func(token string) string {
		switch name, isName := strings.CutSuffix(token, ":"); {
		case strings.HasPrefix(token, `"`):
			return token
		case isName:
			return `"` + name + `":`
		}
		return `"` + computed + `"`
	})
	err = json.Unmarshal([]byte(text), &value)
	return value, err
}
