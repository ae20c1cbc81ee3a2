package runtime

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/topology"
)

var update = flag.Bool("update", false, "rewrite the samples in events/")

const samplesFolder = "../../events"

// The stand-ins in the samples.
const (
	documentID     = "11111111-1111-4111-8111-111111111111"
	signerID       = "22222222-2222-4222-8222-222222222222"
	secondSignerID = "33333333-3333-4333-8333-333333333333"
	fieldID        = "44444444-4444-4444-8444-444444444444"
	webhookID      = "55555555-5555-4555-8555-555555555555"
	deliveryID     = "66666666-6666-4666-8666-666666666666"
	copyID         = "77777777-7777-4777-8777-777777777777"
	accountID      = "88888888-8888-4888-8888-888888888888"
	eventID        = "99999999-9999-4999-8999-999999999999"
	templateID     = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa"
	batchID        = "cccccccc-cccc-4ccc-8ccc-cccccccccccc"
	batchTicket    = "YOUR_BATCH_TICKET"
	apiKey         = "YOUR_API_KEY"
	signingToken   = "YOUR_SIGNING_TOKEN"
	sessionCookie  = "YOUR_SESSION_COOKIE"
	filesBucket    = "YOUR_FILES_BUCKET"
	sealedHash     = "YOUR_SHA256"
	webhookURL     = "https://hooks.example.com/paraph"
	sampleTime     = "2026-01-01T12:00:00Z"
	awsID          = "00000000-0000-4000-8000-000000000000"
	awsAccount     = "000000000000"
	awsRegion      = "us-east-1"
)

// request is what a route leaves open.
type request struct {
	// suffix tells the samples of a function with several routes apart.
	suffix string
	// method stands for ANY, and proxy for {proxy+}.
	method, proxy string
	body          rig.J
}

// requests has one entry for each route of a function, in order. A function that is not here gets a bare request.
var requests = map[string][]request{
	"create-document": {{body: rig.J{"filename": "contract.docx"}}},
	"create-and-send": {{body: rig.J{"filename": "offer.pdf", "signers": []rig.J{{
		"email": "buyer@example.com", "name": "Buyer", "fields": []rig.J{rig.Field("signature", 1, 72, 200)},
	}}}}},
	"send-document":       {{body: rig.J{"expiry_days": 14}}},
	"create-signer":       {{body: rig.J{"email": "buyer@example.com", "name": "Buyer"}}},
	"reorder-signers":     {{body: rig.J{"signer_ids": []string{signerID, secondSignerID}}}},
	"create-signing-link": {{body: rig.J{"keep": true}}},
	"cancel-document":     {{body: rig.J{"reason": "The terms have changed."}}},
	"update-signer":       {{body: rig.J{"name": "The Buyer"}}},
	"reopen-signer":       {{body: rig.J{"expiry_days": 7}}},
	"test-decline":        {{body: rig.J{"reason": "The price is wrong."}}},
	"create-field":        {{body: rig.With(rig.Field("signature", 1, 72, 200), rig.J{"signer_id": signerID})}},
	"update-field":        {{body: rig.J{"x": 144}}},
	"create-template":     {{body: rig.J{"document_id": documentID, "name": "Sale", "roles": []string{"Buyer", "Seller"}}}},
	"replace-template":    {{body: rig.J{"document_id": documentID, "name": "Resale", "roles": []string{"Buyer", "Seller"}}}},
	"send-template": {{body: rig.J{"signers": []rig.J{
		{"role": "Buyer", "email": "next.buyer@example.com"}, {"role": "Seller", "email": "seller@example.com"},
	}}}},
	"create-batch": {{body: rig.J{"rows": []rig.J{{"signers": []rig.J{
		{"role": "Buyer", "email": "first.buyer@example.com"}, {"role": "Seller", "email": "seller@example.com"},
	}}}}}},
	"create-public-link": {{body: rig.J{"signers": []rig.J{{"role": "Seller", "email": "seller@example.com"}}}}},
	"create-webhook":     {{body: rig.J{"url": webhookURL, "events": []string{"document.completed"}}}},
	"update-webhook":     {{body: rig.J{"events": []string{"signer.declined"}}}},
	topology.Fallback:    {{proxy: "api/v1/nothing"}},
	topology.SigningPage: {{proxy: "sign/" + signingToken}},
	topology.Dashboard:   {{}, {suffix: ".app"}, {suffix: ".documents", proxy: "app/documents"}},
	topology.PublicPage:  {{proxy: "public/" + publicToken}},
	topology.Assets:      {{proxy: "assets/brand.css"}},
	topology.VerifyPage:  {{method: "POST", body: rig.J{"sha256": sealedHash}}, {suffix: ".ca"}},
}

// work is the event of each function without routes. For one with a queue, it is the message.
var work = map[string]rig.J{
	topology.Scan: busEvent(topology.GuardDutySource, topology.ScanResultDetailType, rig.J{
		"schemaVersion": "1.0", "scanStatus": "COMPLETED", "resourceType": "S3_OBJECT",
		"s3ObjectDetails":   rig.J{"bucketName": filesBucket, "objectKey": copyKey(topology.ScanPrefix)},
		"scanResultDetails": rig.J{"scanResultStatus": "NO_THREATS_FOUND", "threats": nil},
	}),
	topology.Convert:      objectCreated(topology.ConvertPrefix),
	topology.Inspect:      objectCreated(topology.InspectPrefix),
	topology.WorkflowWake: change(topology.WorkflowWake, rig.J{"id": eventID, "type": "document.sent"}),
	topology.Mail:         change(topology.Mail, rig.J{"id": eventID, "type": "signer.invited", "signer_id": signerID}),
	topology.SearchIndex:  change(topology.SearchIndex, rig.J{"id": eventID, "type": "signer.corrected", "signer_id": signerID}),
	topology.Webhook:      {"format": 1, "due": deliveryID},
	topology.Batch:        {"format": 1, "due": batchTicket},
	topology.Seal:         {"document_id": documentID},
	topology.Sweep:        busEvent("aws.events", "Scheduled Event", rig.J{}),
	topology.WorkflowStep: {"step": "invite", "plan": rig.J{
		"format": 1, "document_id": documentID, "generation": 1, "started_at": sampleTime, "steps": 1, "next": "invite",
	}},
}

func copyKey(prefix string) string { return prefix + documentID + "/" + copyID }

func busEvent(source, detailType string, detail rig.J) rig.J {
	return rig.J{
		"version": "0", "id": awsID, "source": source, "detail-type": detailType, "account": awsAccount,
		"time": sampleTime, "region": awsRegion, "resources": []string{}, "detail": detail,
	}
}

func change(function string, event rig.J) rig.J {
	return busEvent(topology.EventSource, topology.ChangeDetailType, rig.J{
		"format": 1, "document_id": documentID, "account_id": accountID, "mode": "live", "version": 1,
		"committed_at": sampleTime, "status": "pending", "events": []rig.J{event}, "for": rig.J{function: true},
	})
}

func objectCreated(prefix string) rig.J {
	return rig.J{"Records": []rig.J{{
		"eventVersion": "2.1", "eventSource": "aws:s3", "awsRegion": awsRegion, "eventTime": sampleTime, "eventName": "ObjectCreated:Put",
		"s3": rig.J{"s3SchemaVersion": "1.0", "bucket": rig.J{"name": filesBucket}, "object": rig.J{"key": copyKey(prefix)}},
	}}}
}

func queued(t *testing.T, f topology.Function, message rig.J) rig.J {
	return rig.J{"Records": []rig.J{{
		"messageId": awsID, "receiptHandle": "RECEIPT_HANDLE", "body": compact(t, message),
		"attributes": rig.J{"ApproximateReceiveCount": "1"}, "messageAttributes": rig.J{},
		"eventSource": "aws:sqs", "awsRegion": awsRegion,
		"eventSourceARN": "arn:aws:sqs:" + awsRegion + ":" + awsAccount + ":paraph-" + f.Name,
	}}}
}

func proxied(t *testing.T, f topology.Function, route topology.Route, r request) rig.J {
	method := route.Method
	if r.method != "" {
		method = r.method
	} else if method == "ANY" {
		method = "GET"
	}
	path, parameters := resolve(route.Path, r.proxy)
	headers := map[string]string{"Accept-Language": "en"}
	switch {
	case f.Program == topology.APIProgram && len(f.Grants) > 0:
		headers["Authorization"] = "Bearer " + apiKey
		if method == "POST" {
			headers["Idempotency-Key"] = "sample-" + f.Name
		}
	case strings.HasPrefix(path, "/app/"):
		headers["Cookie"] = sessionCookie
	case f.Name == topology.SigningPage:
		headers["Accept"] = "text/html"
	}
	var body any
	if r.body != nil {
		body, headers["Content-Type"] = compact(t, r.body), "application/json"
	}
	lists := map[string][]string{}
	for name, value := range headers {
		lists[name] = []string{value}
	}
	return rig.J{
		"resource": route.Path, "path": path, "httpMethod": method, "pathParameters": parameters,
		"headers": headers, "multiValueHeaders": lists, "body": body, "isBase64Encoded": false,
		"requestContext": rig.J{"requestId": awsID, "stage": "prod", "identity": rig.J{"sourceIp": "192.0.2.1"}},
	}
}

// resolve puts the stand-ins into a route's path. A proxy route's whole path is given.
func resolve(resource, proxy string) (path string, parameters map[string]string) {
	if prefix, found := strings.CutSuffix(resource, "{proxy+}"); found {
		return "/" + proxy, map[string]string{"proxy": strings.TrimPrefix("/"+proxy, prefix)}
	}
	ids := map[string]string{
		"document_id": documentID, "signer_id": signerID, "field_id": fieldID, "webhook_id": webhookID, "delivery_id": deliveryID,
		"template_id": templateID, "batch_id": batchID, "token": signingToken,
	}
	maps.DeleteFunc(ids, func(name, _ string) bool { return !strings.Contains(resource, "{"+name+"}") })
	if len(ids) == 0 {
		return resource, nil
	}
	for name, id := range ids {
		resource = strings.Replace(resource, "{"+name+"}", id, 1)
	}
	return resource, ids
}

func compact(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	rig.Must(t, err)
	return string(text)
}

// layOut gives each member of an event a line of its own.
func layOut(t *testing.T, event rig.J) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(event)) {
		lines = append(lines, "  "+compact(t, name)+": "+compact(t, event[name]))
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}\n"
}

// wantedSamples returns the events by the names of their files, without ".json".
func wantedSamples(t *testing.T) map[string]rig.J {
	samples := map[string]rig.J{}
	for _, f := range topology.Functions() {
		if len(f.Routes) > max(len(requests[f.Name]), 1) || len(f.Routes) == 0 && work[f.Name] == nil {
			t.Fatalf("%s needs more in the table of requests or of work", f.Name)
		}
		for i, route := range f.Routes {
			var r request
			if given := requests[f.Name]; given != nil {
				r = given[i]
			}
			if samples[f.Name+r.suffix] != nil {
				t.Fatalf("each route of %s needs its own suffix", f.Name)
			}
			samples[f.Name+r.suffix] = proxied(t, f, route, r)
		}
		if f.Queue != nil {
			samples[f.Name] = queued(t, f, work[f.Name])
		} else if len(f.Routes) == 0 {
			samples[f.Name] = work[f.Name]
		}
	}
	return samples
}

func committedSamples(t *testing.T) map[string]string {
	paths, err := filepath.Glob(filepath.Join(samplesFolder, "*.json"))
	rig.Must(t, err)
	samples := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		rig.Must(t, err)
		samples[strings.TrimSuffix(filepath.Base(path), ".json")] = string(text)
	}
	return samples
}

func TestEveryFunctionAndRouteHasItsSample(t *testing.T) {
	wanted, committed := wantedSamples(t), committedSamples(t)
	for name, event := range wanted {
		if text := layOut(t, event); *update {
			rig.Must(t, os.WriteFile(filepath.Join(samplesFolder, name+".json"), []byte(text), 0o644))
		} else if committed[name] != text {
			t.Errorf("events/%s.json is missing or out of date: run `make events`", name)
		}
	}
	for name := range committed {
		if wanted[name] == nil {
			t.Errorf("events/%s.json belongs to no function or route: delete it", name)
		}
	}
}
