package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

const (
	contractPages = 10
	contractBytes = 1_000_000
	largeBytes    = 10_000_000 // about the largest that mail carries
	pictureWidth  = 1600
)

var (
	contractSigners = []string{"buyer@example.com", "seller@example.com"}
	mailedLink      = regexp.MustCompile(`http://\S+/sign/[\w-]+`)
	pageResource    = regexp.MustCompile(`(?:\bsrc|<link[^>]*\bhref)="(http://[^"]+)"`)
)

// journey is one live document on its way from the upload to the last signature.
type journey struct {
	meteredStack
	// browses makes each signer load the page, the files that it names, and each page's picture and text.
	browses bool
	// size is that of the file in bytes, or zero for contractBytes.
	size       int
	id         string
	downloaded int
}

// signedByAll returns the moment that the last signature is acknowledged.
// Each signer comes only when the stack is at rest, as a person would.
func (j *journey) signedByAll(ctx context.Context) error {
	if err := j.send(ctx); err != nil {
		return err
	}
	if err := j.passScan(ctx); err != nil {
		return err
	}
	for _, address := range contractSigners {
		if err := j.Idle(ctx); err != nil {
			return err
		}
		if err := j.sign(ctx, address); err != nil {
			return err
		}
	}
	return nil
}

func (j *journey) send(ctx context.Context) error {
	envelope := client.CreateAndSendInput{File: client.File{Filename: "contract.pdf"}}
	for i, address := range contractSigners {
		box := client.Box{Page: contractPages, X: 72, Y: float64(200 + 100*i), Width: 180, Height: 50}
		envelope.Signers = append(envelope.Signers, client.SignerInput{
			Email: address, Name: fmt.Sprint("Signer ", i+1), Fields: []client.FieldInput{{Type: "signature", Box: box}},
		})
	}
	created, err := j.api.CreateAndSend(ctx, envelope)
	if err != nil {
		return err
	}
	j.id = created.DocumentID
	contract := pdftest.Numbered(contractPages)
	contract.Size = j.fileBytes()
	if err := j.api.Upload(ctx, created.UploadTarget, contract.Bytes()); err != nil {
		return err
	}
	if _, err := j.api.Complete(ctx, j.id); err != nil {
		return err
	}
	return j.Idle(ctx)
}

func (j *journey) fileBytes() int { return cmp.Or(j.size, contractBytes) }

// passScan publishes the verdict that GuardDuty would.
func (j *journey) passScan(ctx context.Context) error {
	originals, err := j.objects(ctx, j.Settings.FilesBucket, topology.ScanPrefix)
	if err != nil {
		return err
	}
	if len(originals) != 1 {
		return fmt.Errorf("there are %d files to scan", len(originals))
	}
	return publishCleanVerdict(ctx, j.Stack, *originals[0].Key)
}

// objects returns the document's objects under a prefix.
func (j *journey) objects(ctx context.Context, bucket, prefix string) ([]s3types.Object, error) {
	buckets := s3.NewFromConfig(j.Backend().AWS, func(o *s3.Options) { o.UsePathStyle = true })
	out, err := buckets.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: new(prefix + j.id)})
	if err != nil {
		return nil, err
	}
	return out.Contents, nil
}

func (j *journey) sign(ctx context.Context, address string) error {
	link := j.latestLink(address)
	if j.browses {
		if err := j.browse(ctx, link); err != nil {
			return err
		}
	}
	opened, err := j.fetch(ctx, http.MethodGet, link, "application/json", nil)
	if err != nil {
		return err
	}
	var visit struct{ Fields []struct{ ID string } }
	if err := json.Unmarshal(opened, &visit); err != nil {
		return err
	}
	var fields []map[string]string
	for _, field := range visit.Fields {
		fields = append(fields, map[string]string{"id": field.ID, "text": "A Signer"})
	}
	entry, err := json.Marshal(map[string]any{"consent": true, "time_zone": "Europe/Berlin", "fields": fields})
	if err != nil {
		return err
	}
	_, err = j.fetch(ctx, http.MethodPost, link, "application/json", entry)
	return err
}

func (j *journey) latestLink(address string) string {
	for _, mail := range slices.Backward(j.Inbox.Messages()) {
		if mail.To == address {
			return mailedLink.FindString(mail.Text)
		}
	}
	return ""
}

func (j *journey) browse(ctx context.Context, link string) error {
	page, err := j.fetch(ctx, http.MethodGet, link, "text/html", nil)
	if err != nil {
		return err
	}
	urls := map[string]bool{}
	for _, match := range pageResource.FindAllStringSubmatch(string(page), -1) {
		if strings.HasPrefix(match[1], j.BaseURL+"/") {
			urls[match[1]] = true
		}
	}
	for number := 1; number <= contractPages; number++ {
		urls[fmt.Sprintf("%s/pages/%d?width=%d", link, number, pictureWidth)] = true
		urls[fmt.Sprintf("%s/pages/%d/text", link, number)] = true
	}
	for url := range urls {
		if _, err := j.fetch(ctx, http.MethodGet, url, "*/*", nil); err != nil {
			return err
		}
	}
	_, err = j.fetch(ctx, http.MethodPost, link+"/viewed", "*/*", nil)
	return err
}

func (j *journey) fetch(ctx context.Context, method, url, accept string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", accept)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	j.downloaded += len(answer)
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNoContent {
		return nil, fmt.Errorf("a signer's %s was answered with %s: %.200s", method, response.Status, answer)
	}
	return answer, err
}
