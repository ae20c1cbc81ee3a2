package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/render/spreadsheet"
	"github.com/paraph/paraph/internal/trigger/jsonin"
)

// about is what the OpenAPI document says of an operation, and what is enforced before it runs.
type about struct {
	// name is that of the operation's function in the topology.
	name, summary, description string
	// needs is the permission that the operation's use case asks for. The use case enforces it;
	// it stands here for the description, and so that its refusal comes before any of the path, query or body.
	needs access.Permission
	// statuses lists the answers to a success. The first is the usual one.
	statuses []int
	// refusals lists the codes that are particular to this operation.
	refusals []problem.Code
	query    []queryParameter
	// headers describes those of a success, by name.
	headers             map[string]string
	needsIdempotencyKey bool
	// bodyMB, if set, takes the place of maxBodyMB.
	bodyMB int64
}

type queryParameter struct {
	name, description string
	schema            *huma.Schema
}

// isMap reports whether the parameter is written as name[key]=value.
func (q queryParameter) isMap() bool { return q.schema.Type == huma.TypeObject }

// queryNames returns the operation's parameters, with all in a request that start as a map's does. The operation judges those.
func (a about) queryNames(sent url.Values) []string {
	var names []string
	for _, q := range a.query {
		names = append(names, q.name)
		for name := range sent {
			if q.isMap() && strings.HasPrefix(name, q.name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// operation is one route's work, in two halves. The second can run inside the first's commit,
// which is how an idempotent answer is stored together with the change that it reports.
type operation struct {
	about
	in, out    reflect.Type
	checkQuery func(c *call) (jsonin.Ignored, error)
	do         func(c *call) (result any, err error)
	show       func(c *call, result any) (*reply, error)
}

// nothing is the type of a request or response with no body.
type nothing struct{}

// The types of responses that are files.
type (
	pdfFile []byte
	zipFile []byte
	csvFile []byte
	// attachedFile is of one of several types, so its operation sets the header.
	attachedFile []byte
)

var fileTypes = map[reflect.Type][]string{
	reflect.TypeFor[pdfFile]():      {document.PDF},
	reflect.TypeFor[zipFile]():      {evidence.MediaType},
	reflect.TypeFor[csvFile]():      {spreadsheet.MediaType},
	reflect.TypeFor[attachedFile](): document.AttachmentTypes(),
}

// define makes an operation that decodes an In, does its work, and shows the result as an Out.
func define[In, Result, Out any](a about, do func(*call, In) (Result, error), show func(*call, Result, *reply) (Out, error)) operation {
	decoder := sync.OnceValue(jsonin.For[In])
	return operation{
		about: a, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](),
		checkQuery: func(c *call) (jsonin.Ignored, error) {
			return decoder().CheckQuery(c.request.URL.Query(), a.queryNames(c.request.URL.Query()), c.within())
		},
		do: func(c *call) (any, error) {
			in, err := decodeBody(c, decoder)
			if err != nil {
				return nil, problem.Within(err, "body")
			}
			result, err := do(c, in)
			if _, empty := any(in).(nothing); empty {
				return result, err
			}
			return result, problem.Within(err, "body")
		},
		show: func(c *call, result any) (*reply, error) {
			r := &reply{Status: a.statuses[0], Header: http.Header{}}
			c.ignored.Report(r.Header)
			out, err := show(c, result.(Result), r)
			if err != nil {
				return nil, err
			}
			return r, setBody(r, out)
		},
	}
}

func decodeBody[In any](c *call, decoder func() jsonin.Decoder[In]) (in In, err error) {
	if taker, takesCSV := any(&in).(csvTaker); takesCSV && c.sendsCSV() {
		taker.takeCSV(c.body)
		return in, nil
	}
	in, ignored, err := decoder().Decode(c.body, c.within())
	c.ignored = append(c.ignored, ignored...)
	return in, err
}

// as makes a show function of a plain conversion.
func as[Result, Out any](convert func(Result) Out) func(*call, Result, *reply) (Out, error) {
	return func(_ *call, result Result, _ *reply) (Out, error) { return convert(result), nil }
}

func noContent[Result any](*call, Result, *reply) (nothing, error) { return nothing{}, nil }

func (op operation) run(c *call) (*reply, error) {
	result, err := op.do(c)
	if err != nil {
		return nil, err
	}
	return op.show(c, result)
}

// reply is a successful answer, in the form that an idempotency key stores.
type reply = idempotency.Answer

func setBody(r *reply, out any) error {
	if _, empty := out.(nothing); empty {
		return nil
	}
	if mediaTypes, isFile := fileTypes[reflect.TypeOf(out)]; isFile {
		r.Header.Set("Content-Type", cmp.Or(r.Header.Get("Content-Type"), mediaTypes[0]))
		r.Body = reflect.ValueOf(out).Bytes()
		return nil
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // a URL stays fit to paste
	err := encoder.Encode(out)
	r.Header.Set("Content-Type", "application/json")
	r.Body = body.Bytes()
	return err
}

func write(w http.ResponseWriter, r *reply) {
	maps.Copy(w.Header(), r.Header)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // the writer is a buffer
}
