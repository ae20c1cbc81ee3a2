package assets

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/bundle"
)

// ask returns the function's answer as API Gateway gets it.
func ask(t *testing.T, path, acceptEncoding string) (answer events.APIGatewayProxyResponse) {
	t.Helper()
	const lambdaAnswerLimit = 6 << 20
	event := events.APIGatewayProxyRequest{HTTPMethod: http.MethodGet, Path: path, Headers: map[string]string{"accept-encoding": acceptEncoding}}
	payload, err := json.Marshal(event)
	if err == nil {
		payload, err = gateway.Serve(Handler(nil, bundle.Of), false).Invoke(t.Context(), payload)
	}
	if err == nil {
		err = json.Unmarshal(payload, &answer)
	}
	if err != nil || answer.StatusCode != http.StatusOK || len(payload) > lambdaAnswerLimit {
		t.Fatalf("the answer has the status %d and %d bytes: %v", answer.StatusCode, len(payload), err)
	}
	return answer
}

func TestNoFileMakesABrowserAskForAnother(t *testing.T) {
	imports := regexp.MustCompile(`@import|\b(import|from)\s*\(?"`)
	types := map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	for _, entry := range entries() {
		answer := ask(t, Path(entry.Name()), "")
		kind := http.Header(answer.MultiValueHeaders).Get("Content-Type")
		if found := imports.FindString(answer.Body); found != "" || answer.Body == "" || !strings.HasPrefix(kind, types[path.Ext(entry.Name())]) {
			t.Errorf("%s has %d bytes of %s, and %q", entry.Name(), len(answer.Body), kind, found)
		}
	}
}

func TestAFileIsCompressedOnlyForThoseWhoAcceptIt(t *testing.T) {
	for _, file := range []string{Path("sign.js"), RedocPath()} {
		plain := ask(t, file, "").Body
		for accepted, compressed := range map[string]bool{"gzip, deflate, br": true, "br, GZIP; q=0.5": true, "identity": false, "gzip;q=0": false} {
			answer := ask(t, file, accepted)
			header := http.Header(answer.MultiValueHeaders)
			if (header.Get("Content-Encoding") == "gzip") != compressed || answer.IsBase64Encoded != compressed || header.Get("Vary") != "Accept-Encoding" {
				t.Fatalf("%s, %s: the headers are %v, and base64 is %t", file, accepted, header, answer.IsBase64Encoded)
			}
			body := []byte(answer.Body)
			if compressed {
				unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(answer.Body)))
				if err == nil {
					body, err = io.ReadAll(unpacked)
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			if string(body) != plain {
				t.Errorf("%s gets another %s", accepted, file)
			}
		}
	}
}

func TestBrowsersKeepAFileOnlyUnderItsOwnVersion(t *testing.T) {
	for file, want := range map[string]string{
		Path("base.css"): "immutable", "/assets/0a0a0a0a0a0a/base.css": "no-store",
		RedocPath(): "immutable", "/assets/redoc/0.1.0/redoc.js": "no-store",
	} {
		if got := http.Header(ask(t, file, "gzip").MultiValueHeaders).Get("Cache-Control"); !strings.Contains(got, want) {
			t.Errorf("%s has Cache-Control: %s", file, got)
		}
	}
}
