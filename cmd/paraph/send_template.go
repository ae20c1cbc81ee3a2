package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/client"
)

// findTemplate takes an id, or a name in any case.
func (s *sending) findTemplate(ctx context.Context, typed string) (client.Template, error) {
	if id, err := uuid.Parse(strings.TrimSpace(typed)); err == nil {
		return s.api.Template(ctx, id.String())
	}
	all, err := s.api.Templates(ctx)
	if err != nil {
		return client.Template{}, err
	}
	return templateNamed(all, typed)
}

func templateNamed(all []client.Template, typed string) (client.Template, error) {
	plain := func(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }
	named := slices.DeleteFunc(slices.Clone(all), func(t client.Template) bool { return !strings.EqualFold(plain(t.Name), plain(typed)) })
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return client.Template{}, fmt.Errorf("%d templates are named %q. Give --template one of these ids:%s", len(named), typed, listTemplates(named))
	case len(all) == 0:
		return client.Template{}, fmt.Errorf("there is no template %q: this key's mode has none. A test key sees only test templates, and a live key only live ones", typed)
	}
	return client.Template{}, fmt.Errorf("there is no template %q. The newest in this key's mode are:%s", typed, listTemplates(all[:min(len(all), 20)]))
}

func listTemplates(templates []client.Template) string {
	var list strings.Builder
	for _, t := range templates {
		fmt.Fprintf(&list, "\n  %s  %q", t.ID, t.Name)
	}
	return list.String()
}

// templateUse gives the roles to the signers in order.
func (s *sending) templateUse(t client.Template, signers []client.SignerInput, typedValues []string) (client.TemplateSendInput, error) {
	use := client.TemplateSendInput{Values: map[string]any{}, Variables: s.variables, SendOptions: s.options}
	if len(signers) != len(t.Roles) {
		return use, fmt.Errorf("the template %q needs one --signer for each role, in this order: %q. You gave %d", t.Name, t.Roles, len(signers))
	}
	for i, signer := range signers {
		use.Signers = append(use.Signers, client.TemplateSigner{Role: t.Roles[i], Email: signer.Email, Name: signer.Name})
	}
	values, err := parseAssignments("--value", typedValues)
	if err != nil {
		return use, err
	}
	for name, text := range values {
		use.Values[name] = text
		if slices.ContainsFunc(t.Fields, func(f client.TemplateField) bool { return strings.EqualFold(f.Name, name) && f.Type == client.Checkbox }) {
			if use.Values[name], err = strconv.ParseBool(text); err != nil {
				return use, fmt.Errorf("--value %q is for a checkbox: give true or false", name)
			}
		}
	}
	return use, nil
}

// sendTemplate returns the document once it has left the state draft.
func (s *sending) sendTemplate(ctx context.Context, t client.Template, use client.TemplateSendInput, key string) (client.Document, error) {
	content, err := json.Marshal(use)
	if err != nil {
		return client.Document{}, err
	}
	s.say("Sending the template %q at %s", t.Name, s.api.BaseURL())
	err = s.once(key, t, content, func(option client.Option) error {
		made, err := s.api.SendTemplate(ctx, t.ID, use, option)
		s.documentID = made.ID
		return err
	})
	if err != nil {
		return client.Document{}, err
	}
	return s.awaitSent(ctx)
}

// once makes a request under an idempotency key that follows from what is sent, unless the user has chosen one.
// A second run of the same command therefore gets the first run's answer, and says so.
func (s *sending) once(key string, t client.Template, content []byte, request func(client.Option) error) error {
	before := s.api.HTTP.Transport
	defer func() { s.api.HTTP.Transport = before }()
	watch := &replayWatch{RoundTripper: cmp.Or(before, http.DefaultTransport)}
	s.api.HTTP.Transport, s.unanswered = watch, true

	derived := fmt.Sprintf("paraph-send-%x", sha256.Sum256(append([]byte(t.ID), content...)))
	if err := request(client.IdempotencyKey(cmp.Or(key, derived))); err != nil {
		return err
	}
	s.unanswered = false
	if watch.replayed {
		s.say("This was sent already, and is not sent again. To send it once more, give --idempotency-key with any new value.")
	}
	return nil
}

// replayWatch notes whether the service answered with what it had stored for an earlier request.
type replayWatch struct {
	http.RoundTripper
	replayed bool
}

func (w *replayWatch) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, err := w.RoundTripper.RoundTrip(r)
	w.replayed = err == nil && answer.Header.Get("Idempotent-Replayed") == "true"
	return answer, err
}
