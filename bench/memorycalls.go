package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/local"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/topology"
)

type object = map[string]any

// reply is the body of an answer.
type reply []byte

// at returns the JSON value at a path such as "signers.0.id", or nil.
func (r reply) at(path string) (value any) {
	_ = json.Unmarshal(r, &value) // what is no JSON has no value
	for step := range strings.SplitSeq(path, ".") {
		members, _ := value.(object)
		entries, _ := value.([]any)
		value = members[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(entries) {
			value = entries[i]
		}
	}
	return value
}

func (r reply) text(path string) string {
	text, _ := r.at(path).(string)
	return text
}

// content is a body that is not JSON.
type content struct {
	mediaType string
	data      []byte
}

func (s *realStack) encoded(value any) []byte {
	data, err := json.Marshal(value)
	s.check(err)
	return data
}

var withoutRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// exchange makes a request, and returns the status and the body. Headers come as name, value, name, value.
func (s *realStack) exchange(method, url string, body any, headers ...string) (int, reply) {
	sent, isContent := body.(content)
	if !isContent && body != nil {
		sent = content{"application/json", s.encoded(body)}
	}
	request, err := http.NewRequestWithContext(s.ctx, method, url, bytes.NewReader(sent.data))
	if !s.check(err) {
		return 0, nil
	}
	request.Header.Set("Content-Type", sent.mediaType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := withoutRedirects.Do(request)
	if err != nil {
		s.fail(err)
		return 0, nil
	}
	defer response.Body.Close()
	for _, cookie := range response.Cookies() {
		s.cookie += cookie.Name + "=" + cookie.Value + "; "
	}
	answer, err := io.ReadAll(response.Body)
	s.check(err)
	return response.StatusCode, answer
}

// request is exchange for what must succeed.
func (s *realStack) request(method, url string, body any, headers ...string) reply {
	status, answer := s.exchange(method, url, body, headers...)
	if status >= http.StatusBadRequest {
		s.fail(fmt.Errorf("%s %s was answered with %d: %.600s", method, url, status, answer))
	}
	return answer
}

// route returns how an API function is called. A query can follow its name.
func (s *realStack) route(function string) (method, url string, headers []string) {
	name, query, _ := strings.Cut(function, "?")
	route := s.instances[name].Routes[0]
	return route.Method, s.filled(route.Path) + "?" + query, []string{"Authorization", "Bearer " + s.key, "Idempotency-Key", uuid.NewString()}
}

// filled returns the URL of a path, with the ids in use for its parameters.
func (s *realStack) filled(path string) string {
	for name, id := range s.ids {
		path = strings.ReplaceAll(path, "{"+name+"_id}", id)
	}
	return s.BaseURL + path
}

func (s *realStack) call(function string, body any) reply {
	method, url, headers := s.route(function)
	return s.request(method, url, body, headers...)
}

// inARow is more than one, since a warm function may still hold the last request's garbage.
const inARow = 3

// repeat calls API functions that take no body, each several times.
func (s *realStack) repeat(functions string) {
	for function := range strings.FieldsSeq(functions) {
		for range inARow {
			s.call(function, nil)
		}
	}
}

// dashboard makes a request as the account's owner.
func (s *realStack) dashboard(method, path string, body any) reply {
	if s.cookie == "" {
		link, err := adminprogram.Admin(s.Backend()).LoginLink(s.ctx, local.Owner)
		s.check(err)
		s.request(http.MethodPost, link, nil)
	}
	return s.request(method, s.filled(path), body, "Cookie", s.cookie)
}

// form is a form with one file. Further fields come as name, value, name, value.
func (s *realStack) form(field string, file []byte, fields ...string) content {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		s.check(form.WriteField(fields[i], fields[i+1]))
	}
	if part, err := form.CreateFormFile(field, field); s.check(err) {
		_, err = part.Write(file)
		s.check(err)
	}
	s.check(form.Close())
	return content{form.FormDataContentType(), body.Bytes()}
}

func (s *realStack) until(holds func() bool) {
	for s.check(nil) && !holds() {
		time.Sleep(200 * time.Millisecond)
	}
}

// create makes the document in use with create-document or create-and-send, and waits until its files are ready.
func (s *realStack) create(function string, body object, files ...[]byte) reply {
	name := func(i int) string {
		if bytes.HasPrefix(files[i], []byte("PK")) {
			return fmt.Sprintf("part-%d.docx", i+1)
		}
		return fmt.Sprintf("part-%d.pdf", i+1)
	}
	body["filename"] = name(0)
	if len(files) > 1 {
		body["more_files"] = each(len(files)-1, func(i int) object { return object{"filename": name(i + 1)} })
	}
	created := s.call(function, body)
	s.ids["document"] = cmp.Or(created.text("document_id"), created.text("id"))
	for i, file := range files {
		target := ""
		if i > 0 {
			target = fmt.Sprintf("more_uploads.%d.", i-1)
		}
		s.put(created, target, file)
	}
	s.call("complete-upload", nil)
	var document reply
	s.until(func() bool {
		s.settle()
		if document = s.call("get-document", nil); document.text("failure_code") != "" {
			s.fail(fmt.Errorf("the document failed: %s", document.text("failure_detail")))
		}
		return document.at("page_count") != nil
	})
	s.ids["signer"] = document.text("signers.0.id")
	return document
}

func (s *realStack) put(answer reply, target string, file []byte) {
	s.request(http.MethodPut, answer.text(target+"upload_url"), content{answer.text(target + "upload_headers.Content-Type"), file})
}

func (s *realStack) send(signers []object, files ...[]byte) reply {
	return s.create("create-and-send", object{"signers": signers}, files...)
}

// link returns the link of one of a document's signers, counting from 0.
func (s *realStack) link(document reply, signer int) string {
	s.ids["signer"] = document.text(fmt.Sprintf("signers.%d.id", signer))
	return s.call("create-signing-link", nil).text("url")
}

// sign fills a link's fields. It takes each picture, and each file to attach, from given.
func (s *realStack) sign(link string, given func() []byte) {
	var entered []object
	fields, _ := s.request(http.MethodGet, link, nil, "Accept", "application/json").at("fields").([]any)
	for _, field := range fields {
		id := field.(object)["id"].(string)
		switch field.(object)["field_type"] {
		case "signature":
			entered = append(entered, object{"id": id, "image_png": given()})
		case "custom_text":
			entered = append(entered, object{"id": id, "text": "Head of Purchasing"})
		case "attachment":
			file := given()
			begun := s.request(http.MethodPost, link+"/attachments", object{"field_id": id, "filename": "annex.pdf", "size_bytes": len(file)})
			s.put(begun, "", file)
			complete := link + "/attachments/" + begun.text("attachment_id") + "/complete"
			s.until(func() bool { return s.request(http.MethodPost, complete, object{}).text("status") != "scanning" })
			s.ids["field"] = id
		}
	}
	s.request(http.MethodPost, link, object{"consent": true, "fields": entered})
}

func (s *realStack) awaitSeal() {
	s.until(func() bool {
		s.settle()
		method, url, headers := s.route("download-sealed")
		status, _ := s.exchange(method, url, nil, headers...)
		return status == http.StatusOK
	})
}

func (s *realStack) sweep() {
	s.settle()
	_, err := s.Invoke(s.ctx, topology.Sweep, []byte("{}"))
	s.check(err)
}

func each[T any](n int, one func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = one(i)
	}
	return all
}
