// Package problem is the one error that callers get to see: a code, and a safe message.
// Every other error is internal.
package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
)

// Error is a refusal with a code. Its methods return copies, so one value can be shared.
type Error struct {
	Code   Code
	Detail lang.Text
	// Faults names each place in the input that is wrong. Only ValidationError has them.
	Faults     []Fault
	RetryAfter time.Duration
}

// Fault is one wrong value. Place is a path of member names and array indexes.
type Fault struct {
	Place   []any
	Kind    string
	Message lang.Text
	// ID names what is meant where Place cannot. Only the detail has it, since pages show Message to people.
	ID string
}

// New makes a problem from its code and the id of its detail.
func New(code Code, id string) *Error {
	return &Error{Code: code, Detail: lang.T(id)}
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message().In(lang.English) }

// With fills in the detail's fmt verbs.
func (e *Error) With(args ...any) *Error {
	filled := *e
	filled.Detail = e.Detail.With(args...)
	return &filled
}

// After tells the caller how long to wait.
func (e *Error) After(wait time.Duration) *Error {
	timed := *e
	timed.RetryAfter = wait
	return &timed
}

// Message is the detail or, without one, the first fault with its place.
func (e *Error) Message() lang.Text {
	if len(e.Faults) == 0 || e.Detail != (lang.Text{}) {
		return e.Detail
	}
	first := e.Faults[0]
	if len(first.Place) == 0 {
		return first.Message
	}
	names := make([]string, len(first.Place))
	for i, part := range first.Place {
		names[i] = fmt.Sprint(part)
	}
	place := strings.Join(names, ".")
	if first.ID != "" {
		place += " (" + first.ID + ")"
	}
	return lang.T("problem.at_place").With(place, first.Message)
}

// Invalid reports one wrong value at a place.
func Invalid(message lang.Text, place ...any) *Error {
	return &Error{Code: ValidationError, Faults: []Fault{{Place: place, Kind: "value_error", Message: message}}}
}

// InvalidFor is Invalid for a value that is wrong for the thing with this id.
func InvalidFor(id string, message lang.Text, place ...any) *Error {
	e := Invalid(message, place...)
	e.Faults[0].ID = id
	return e
}

// Within moves the faults of err to below a place. Any other error, and nil, passes through.
func Within(err error, place ...any) error {
	var e *Error
	if !errors.As(err, &e) || len(e.Faults) == 0 {
		return err
	}
	moved := *e
	moved.Faults = slices.Clone(e.Faults)
	for i := range moved.Faults {
		moved.Faults[i].Place = slices.Concat(place, moved.Faults[i].Place)
	}
	return &moved
}

// From returns the problem in err, or an internal error that gives nothing away.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return New(Internal, "problem.internal")
}

// Is reports whether err is a problem with this code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
