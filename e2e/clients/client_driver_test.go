package clients

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
)

// goDriver is the Go client's driver.
func goDriver(ctx context.Context, c command) ([]byte, error) {
	result, err := goAction(ctx, c)
	if err == nil {
		return json.Marshal(rig.J{"result": result})
	}
	described := goError(err)
	if described == nil {
		return nil, err
	}
	described["message"] = err.Error()
	return json.Marshal(rig.J{"error": described})
}

func goError(err error) rig.J {
	if e, ok := errors.AsType[*client.Error](err); ok {
		return rig.J{"kind": "api", "status": e.Status, "code": e.Code, "errors": e.Violations, "retry_after": e.RetryAfter.Seconds()}
	}
	if e, ok := errors.AsType[*client.StorageError](err); ok {
		return rig.J{"kind": "storage", "status": e.Status}
	}
	if e, ok := errors.AsType[*client.StoppedError](err); ok {
		return rig.J{"kind": "stopped", "document": e.Document, "signer": e.Signer}
	}
	if _, ok := errors.AsType[*client.NetworkError](err); ok {
		return rig.J{"kind": "connection"}
	}
	switch {
	case errors.Is(err, client.ErrIntegrity):
		return rig.J{"kind": "integrity"}
	case errors.Is(err, client.ErrNoSecret), errors.Is(err, client.ErrNoSignature), errors.Is(err, client.ErrBadSignature), errors.Is(err, client.ErrStaleSignature):
		return rig.J{"kind": "signature"}
	}
	return nil
}

// withParams calls a function with the command's parameters as the type that it takes.
func withParams[In, Out any](c command, call func(In) (Out, error)) (any, error) {
	var in In
	encoded, err := json.Marshal(c.Params)
	if err == nil {
		err = json.Unmarshal(encoded, &in)
	}
	if err != nil {
		return nil, err
	}
	return call(in)
}

func goAction(ctx context.Context, c command) (any, error) {
	api, err := client.New(c.BaseURL, c.Key)
	if err != nil {
		return nil, err
	}
	switch c.Action {
	case "send_file":
		return withParams(c, func(in client.CreateAndSendInput) (client.Document, error) { return goSendFile(ctx, api, c, in) })
	case "wait_sealed":
		sealed, err := api.WaitSealed(ctx, c.ID)
		if err != nil {
			return nil, err
		}
		return nil, os.WriteFile(c.Path, sealed, 0o600)
	case "retrieve":
		return api.Document(ctx, c.ID)
	case "send":
		return withParams(c, func(in client.SendOptions) (client.Document, error) { return api.Send(ctx, c.ID, in) })
	case "delete":
		return nil, api.DeleteDocument(ctx, c.ID)
	case "list":
		return withParams(c, func(in goListParams) ([]client.Document, error) { return goList(ctx, api, in) })
	case "send_template":
		return withParams(c, func(in client.TemplateSendInput) (client.Document, error) { return api.SendTemplate(ctx, c.ID, in) })
	case "verify_webhook":
		delivery := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", bytes.NewReader(c.Body))
		for name, value := range c.Headers {
			delivery.Header.Set(name, value)
		}
		return client.VerifyWebhook(delivery, c.Secret)
	}
	return nil, fmt.Errorf("there is no action %q", c.Action)
}

func goSendFile(ctx context.Context, api *client.Client, c command, in client.CreateAndSendInput) (client.Document, error) {
	content, err := os.ReadFile(c.Path)
	if err != nil {
		return client.Document{}, err
	}
	var options []client.Option
	if c.IdempotencyKey != "" {
		options = append(options, client.IdempotencyKey(c.IdempotencyKey))
	}
	draft, err := api.SendFiles(ctx, in, []client.FileContent{{File: client.File{Filename: filepath.Base(c.Path)}, Content: content}}, options...)
	if err != nil {
		return draft, err
	}
	return api.WaitSent(ctx, draft.ID)
}

type goListParams struct {
	Q      string
	Status client.Status
	Limit  int
}

func goList(ctx context.Context, api *client.Client, in goListParams) (found []client.Document, _ error) {
	for document, err := range client.All(func(cursor string) ([]client.Document, string, error) {
		return api.SearchDocuments(ctx, client.Filter{Query: in.Q, Status: []client.Status{in.Status}}, in.Limit, cursor)
	}) {
		if err != nil {
			return nil, err
		}
		found = append(found, document)
	}
	return found, nil
}
