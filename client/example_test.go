package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/paraph/paraph/client"
)

func Example() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	api, err := client.New(os.Getenv("PARAPH_BASE_URL"), os.Getenv("PARAPH_KEY"))
	check(err)
	contract, err := os.ReadFile("contract.pdf")
	check(err)

	signature := client.FieldInput{Type: client.Signature, Box: client.Box{Page: 1, X: 72, Y: 700, Width: 180, Height: 50}}
	signers := []client.SignerInput{{Email: "tenant@example.com", Fields: []client.FieldInput{signature}}}
	files := []client.FileContent{{File: client.File{Filename: "contract.pdf"}, Content: contract}}
	document, err := api.SendFiles(ctx, client.CreateAndSendInput{Signers: signers}, files, client.IdempotencyKey("lease-1042"))
	check(err)

	sealed, err := api.WaitSealed(ctx, document.ID)
	check(err)
	check(os.WriteFile("contract-sealed.pdf", sealed, 0o600))
}

func ExampleAll() {
	api, err := client.New(os.Getenv("PARAPH_BASE_URL"), os.Getenv("PARAPH_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	pending := client.All(func(cursor string) ([]client.Document, string, error) {
		return api.SearchDocuments(context.Background(), client.Filter{Status: []client.Status{client.Pending}}, 100, cursor)
	})
	for document, err := range pending {
		if err != nil {
			log.Fatal(err)
		}
		log.Println(document.Filename)
	}
}

func ExampleVerifyWebhook() {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		event, err := client.VerifyWebhook(r, "svc_whsec_example")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if event.Type == client.EventDocumentCompleted {
			log.Println("ready to download:", event.Data.DocumentID)
		}
	})

	unsigned := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"type": "document.completed"}`))
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, unsigned)
	fmt.Println(answer.Code, answer.Body)
	// Output: 400 the signature header is missing or malformed
}

func ExampleVerifyEvent() {
	body := []byte(`{"id":"evt_1","type":"signer.signed","data":{"document_id":"d1","status":"pending","signer_id":"s1"}}`)
	signature := "t=1772442000,v1=09ba10d736917cb3d655efe68ac3392e88c51c64e264244b96efb8b248ff322b"
	arrived := time.Unix(1772442001, 0)

	event, err := client.VerifyEvent(body, signature, "svc_whsec_example", arrived)
	fmt.Println(event.Type, event.Data.SignerID, err)

	_, err = client.VerifyEvent(body, signature, "svc_whsec_example", arrived.Add(time.Hour))
	fmt.Println(errors.Is(err, client.ErrStaleSignature))
	// Output:
	// signer.signed s1 <nil>
	// true
}

func ExampleClassify() {
	// What Download returns while the file is being scanned.
	var err error = &client.Error{Status: http.StatusConflict, Code: client.NotReady}

	fmt.Println(errors.Is(err, client.NotReady))
	fmt.Println(client.Classify(err))
	// Output:
	// true
	// retry later
}
