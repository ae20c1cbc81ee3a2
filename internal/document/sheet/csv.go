package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/lang"
)

const separators = ",;\t"

// csvLines reads a file with the separator that it states, or else with the one that makes the most of its header.
func csvLines(content []byte, known columns) ([]Line, error) {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	content = bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if separator, rest, stated := statedSeparator(content); stated {
		return records(rest, separator, MaxLines)
	}
	best, most := ',', 0
	for _, separator := range separators {
		top, _ := records(content, separator, HeaderLines) // a wrong separator breaks the quoting, and the right one meets its error again
		if _, count := known.findHeader(top); count > most {
			best, most = separator, count
		}
	}
	return records(content, best, MaxLines)
}

// statedSeparator cuts off a first line such as sep=; which a spreadsheet neither shows nor counts.
func statedSeparator(content []byte) (separator rune, rest []byte, stated bool) {
	first, rest, _ := bytes.Cut(content, []byte("\n"))
	after, stated := strings.CutPrefix(strings.ToLower(strings.Trim(string(first), `" `)), "sep=")
	separator, _ = utf8.DecodeRuneInString(after)
	return separator, rest, stated && strings.ContainsRune(separators+"|", separator)
}

// records returns the first lines that are not blank, up to a limit or an error.
func records(content []byte, separator rune, limit int) ([]Line, error) {
	var lines []Line
	reader := newReader(content, separator)
	for number := 0; len(lines) < limit; {
		start := reader.InputOffset()
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		// The reader skips empty lines, which are rows to a spreadsheet. A line break between quotes starts none.
		read := content[start:reader.InputOffset()]
		number += 1 + len(read) - len(bytes.TrimLeft(read, "\n"))
		if !utf8.Valid(read) || bytes.IndexByte(read, 0) >= 0 {
			return lines, refuse(inRow(number, lang.T("sheet.not_utf8")))
		}
		if errors.Is(err, csv.ErrBareQuote) {
			// As in 5" screws. Only this line is read so, since an unclosed quote would swallow the rows below it.
			lenient := newReader(read, separator)
			lenient.LazyQuotes = true
			record, err = lenient.Read()
		}
		if err != nil {
			return lines, refuse(inRow(number, lang.T("sheet.broken_quotes")))
		}
		if slices.ContainsFunc(record, hasInk) {
			lines = append(lines, textLine(number, record))
		}
	}
	return lines, nil
}

func newReader(content []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // or it would drop empty cells
	return reader
}

func textLine(number int, record []string) Line {
	for !hasInk(record[len(record)-1]) {
		record = record[:len(record)-1]
	}
	line := Line{Number: number, Cells: make([]Cell, len(record))}
	for i, text := range record {
		line.Cells[i].Text = text
	}
	return line
}
