package problem

import (
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/paraph/paraph/internal/lang"
)

// ContentType is the media type of an error's body.
const ContentType = "application/problem+json"

// Problem is the body of an error, after RFC 9457.
type Problem struct {
	Type     string         `json:"type" example:"about:blank"`
	Title    string         `json:"title" doc:"The HTTP reason phrase." example:"Not Found"`
	Status   int            `json:"status" example:"404"`
	Code     Code           `json:"code" set:"ErrorCode" doc:"Branch on this only. Treat an unknown code by its status." example:"not_found"`
	Detail   string         `json:"detail" doc:"For people: German, or English if Accept-Language prefers it. It can change." example:"The document does not exist."`
	Errors   []InvalidValue `json:"errors,omitempty" doc:"Only with validation_error."`
	Instance string         `json:"instance" doc:"The path of the request." example:"/api/v1/documents/0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
}

// InvalidValue is one entry of a Problem's errors.
type InvalidValue struct {
	Loc  []any  `json:"loc" nullable:"false" doc:"Where the value is: body, path or query, then member names and array indexes."`
	Msg  string `json:"msg" example:"A value is required."`
	Type string `json:"type" set:"InvalidValueType" example:"missing"`
}

// Write answers a request with the problem, in German or English.
func (e *Error) Write(w http.ResponseWriter, r *http.Request) {
	e.WriteIn(w, r, lang.OfAPI(r.Header.Get("Accept-Language")))
}

// WriteIn is Write for the script of a page, which can be in any language.
func (e *Error) WriteIn(w http.ResponseWriter, r *http.Request, language lang.Language) {
	status := e.Code.Status()
	body := Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Code: e.Code, Detail: e.Message().In(language), Instance: r.URL.Path,
	}
	for _, fault := range e.Faults {
		body.Errors = append(body.Errors, InvalidValue{Loc: fault.Place, Msg: fault.Message.In(language), Type: fault.Kind})
	}
	w.Header().Set("Content-Type", ContentType)
	w.Header().Set("Content-Language", string(language))
	if e.RetryAfter > 0 {
		w.Header().Set("Retry-After", Seconds(e.RetryAfter))
	}
	if e.Code == Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a client that has gone cannot be told
}

// Seconds writes a wait as Retry-After wants it, rounded up.
func Seconds(wait time.Duration) string { return strconv.Itoa(int(math.Ceil(wait.Seconds()))) }
