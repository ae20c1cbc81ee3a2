package dashboard

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/web/page"
)

// once makes a POST safe to repeat: a second one with the same values gets the first one's answer, cookies included.
// A form gets its token from the template function "once", and a script puts one of its own into the query.
// The holder is a cookie's value, which keeps the answer from any other browser.
func (q *request) once(holder string, handle func(*request) error) error {
	if q.r.Method != http.MethodPost || holder == "" || q.r.FormValue(page.OnceField) == "" {
		return handle(q)
	}
	body, err := io.ReadAll(q.r.Body) // empty for a form, which has been parsed
	q.r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), q.r.Body))
	if err != nil {
		return handle(q) // which meets the same error, and has the words for it
	}
	post := fmt.Appendf(nil, "%q %q %q %s", holder, q.r.URL.Path, q.r.Form.Encode(), body)
	if form := q.r.MultipartForm; form != nil {
		for _, field := range slices.Sorted(maps.Keys(form.File)) {
			for _, file := range form.File[field] {
				post = fmt.Appendf(post, " %q %q %d", field, file.Filename, file.Size)
			}
		}
	}
	earlier, err := q.Forms.Once(q.ctx, post, func() (*idempotency.Answer, error) {
		copied := &copier{ResponseWriter: q.w, status: http.StatusOK}
		q.w = copied
		if err := handle(q); err != nil || copied.status >= http.StatusBadRequest {
			return nil, err
		}
		return &idempotency.Answer{Status: copied.status, Header: q.w.Header(), Body: copied.body}, nil
	})
	if err != nil || earlier == nil {
		return err
	}
	maps.Copy(q.w.Header(), earlier.Header)
	q.w.WriteHeader(earlier.Status)
	_, err = q.w.Write(earlier.Body)
	return err
}

// copier keeps a copy of the answer that passes through it.
type copier struct {
	http.ResponseWriter
	status int
	body   []byte
}

func (c *copier) WriteHeader(status int) {
	c.status = status
	c.ResponseWriter.WriteHeader(status)
}

func (c *copier) Write(part []byte) (int, error) {
	c.body = append(c.body, part...)
	return c.ResponseWriter.Write(part)
}
