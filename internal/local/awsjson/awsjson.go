// Package awsjson makes and answers calls in AWS's JSON protocol, with bodies that pass through unchanged.
package awsjson

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

const (
	// TargetHeader names a call's service and operation, such as AmazonSQS.SendMessage.
	TargetHeader = "X-Amz-Target"
	contentType  = "application/x-amz-json-1.0"
)

// Answer is a service's whole answer, which may be a refusal.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// OK reports whether the call succeeded.
func (a Answer) OK() bool { return a.Status == http.StatusOK }

// Success is the answer that has value as its body.
func Success(value any) (Answer, error) {
	body, err := json.Marshal(value)
	return Answer{Status: http.StatusOK, Body: body}, err
}

// Refusal is an error in a form whose code and message the SDK shows.
func Refusal(status int, code, message string) Answer {
	body, _ := json.Marshal(map[string]string{"__type": code, "message": message})
	return Answer{Status: status, Body: body}
}

// Service answers calls. An error means that it is not known what came of the call.
type Service func(target string, body []byte) (Answer, error)

// At is the service at a URL, until ctx ends.
func At(ctx context.Context, url string, transport http.RoundTripper) Service {
	return func(target string, body []byte) (Answer, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return Answer{}, err
		}
		request.Header.Set("Content-Type", contentType)
		request.Header.Set(TargetHeader, target)
		response, err := transport.RoundTrip(request)
		if err != nil {
			return Answer{}, err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		return Answer{response.StatusCode, response.Header, answer}, err
	}
}

// Do makes a call that must succeed, and decodes its answer into output unless that is nil.
func (s Service) Do(target string, input, output any) error {
	body, err := json.Marshal(input)
	if err != nil {
		return err
	}
	answer, err := s(target, body)
	switch {
	case err != nil:
		return fmt.Errorf("call %s: %w", target, err)
	case !answer.OK():
		return fmt.Errorf("call %s: %s", target, answer.Body)
	case output == nil:
		return nil
	}
	return json.Unmarshal(answer.Body, output)
}

func (s Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var answer Answer
	body, err := io.ReadAll(r.Body)
	if err == nil {
		answer, err = s(r.Header.Get(TargetHeader), body)
	}
	if err != nil {
		answer = Refusal(http.StatusInternalServerError, "InternalServerError", err.Error())
	}
	answer.Write(w)
}

// Write sends the answer.
func (a Answer) Write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", contentType)
	for name, values := range a.Header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(a.Body)))
	w.WriteHeader(a.Status)
	_, _ = w.Write(a.Body)
}
