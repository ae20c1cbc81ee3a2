package sheet

import (
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// maxFaults keeps the refusal of a file whose every row is wrong short and quick.
const maxFaults = 100

func inFile(message lang.Text, place ...any) problem.Fault {
	return problem.Invalid(message, append([]any{"rows"}, place...)...).Faults[0]
}

func inRow(number int, message lang.Text) problem.Fault {
	return inFile(lang.T("sheet.in_row").With(number, message), number)
}

func inCell(number int, heading string, message lang.Text) problem.Fault {
	heading = quoted(heading)
	return inFile(lang.T("sheet.in_cell").With(number, heading, message), number, heading)
}

// refuse has the first fault as its detail, since each message says by itself where the fault is.
func refuse(faults ...problem.Fault) error {
	if len(faults) > maxFaults {
		faults = append(faults[:maxFaults], inFile(lang.T("sheet.more_faults").With(maxFaults)))
	}
	return &problem.Error{Code: problem.ValidationError, Detail: faults[0].Message, Faults: faults}
}

// letters names a column, counted from 0, as a spreadsheet does.
func letters(column int) string {
	last := string(rune('A' + column%26))
	if column < 26 {
		return last
	}
	return letters(column/26-1) + last
}
