package assets

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/paraph/paraph/internal/trigger/gateway"
)

// askForRedoc returns the function's answer as API Gateway gets it.
func askForRedoc(t *testing.T, path, acceptEncoding string) (answer events.APIGatewayProxyResponse) {
	t.Helper()
	const lambdaAnswerLimit = 6 << 20
	event := events.APIGatewayProxyRequest{HTTPMethod: http.MethodGet, Path: path, Headers: map[string]string{"accept-encoding": acceptEncoding}}
	payload, err := json.Marshal(event)
	if err == nil {
		payload, err = gateway.Serve(Handler(nil), false).Invoke(t.Context(), payload)
	}
	if err == nil {
		err = json.Unmarshal(payload, &answer)
	}
	if err != nil || answer.StatusCode != http.StatusOK || len(payload) > lambdaAnswerLimit {
		t.Fatalf("the answer has the status %d and %d bytes: %v", answer.StatusCode, len(payload), err)
	}
	return answer
}

func TestRedocIsCompressedOnlyForThoseWhoAcceptIt(t *testing.T) {
	plain := askForRedoc(t, RedocPath(), "").Body
	if !strings.Contains(plain, `"`+strings.TrimSpace(redocVersion)+`"`) || strings.Contains(plain, "cdn.redoc.ly") {
		t.Error("the bundle is not what scripts/update-redoc writes")
	}
	for accepted, compressed := range map[string]bool{"gzip, deflate, br": true, "br, GZIP; q=0.5": true, "identity": false, "gzip;q=0": false} {
		answer := askForRedoc(t, RedocPath(), accepted)
		header := http.Header(answer.MultiValueHeaders)
		if (header.Get("Content-Encoding") == "gzip") != compressed || answer.IsBase64Encoded != compressed || header.Get("Vary") != "Accept-Encoding" {
			t.Fatalf("%s: the headers are %v, and base64 is %t", accepted, header, answer.IsBase64Encoded)
		}
		body := []byte(answer.Body)
		if compressed {
			unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(body)))
			if err == nil {
				body, err = io.ReadAll(unpacked)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if string(body) != plain {
			t.Errorf("%s gets another script", accepted)
		}
	}
}

func TestBrowsersKeepRedocOnlyUnderItsOwnVersion(t *testing.T) {
	for path, want := range map[string]string{RedocPath(): "immutable", "/assets/redoc/0.1.0/redoc.js": "no-store"} {
		if got := http.Header(askForRedoc(t, path, "gzip").MultiValueHeaders).Get("Cache-Control"); !strings.Contains(got, want) {
			t.Errorf("%s has Cache-Control: %s", path, got)
		}
	}
}
