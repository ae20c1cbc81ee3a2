package main

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

const (
	// paperEstimate is the first estimate of a document's cost, in USD.
	paperEstimate = 0.0034
	journeys      = 3
	sealPoll      = 10 * time.Millisecond
	sealPatience  = time.Minute
)

func costPerDocument(ctx context.Context, s meteredStack) ([]row, error) {
	return s.costs(ctx,
		costCase{"cost_per_document", paperEstimate, "One document", journey{}},
		costCase{"cost_with_pages", 0, "With pages and transfer", journey{browses: true}},
		costCase{"cost_of_10_mb", 0, "A document of 10 MB", journey{size: largeBytes}})
}

func withoutAttachments(s *settings.Settings) { s.MailAttachments = "false" }

func costWithoutAttachments(ctx context.Context, s meteredStack) ([]row, error) {
	return s.costs(ctx, costCase{"cost_without_attachments", 0, "Without attachments", journey{}})
}

// costCase is a row, the title of its bill, and the journey that gives both.
type costCase struct {
	name      string
	reference float64
	title     string
	journey   journey
}

func (s meteredStack) costs(ctx context.Context, cases ...costCase) ([]row, error) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	if _, err := s.api.CreateWebhook(ctx, client.WebhookInput{URL: receiver.URL}); err != nil {
		return nil, err
	}
	var rows []row
	for _, c := range cases {
		c.journey.meteredStack = s
		used, err := middleBill(ctx, c.journey)
		if err == nil {
			err = used.print(os.Stdout, c.title)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{c.name, used.total(), c.reference, "USD"})
	}
	return rows, nil
}

// middleBill leaves out a first document, which warms the functions.
func middleBill(ctx context.Context, plan journey) (bill, error) {
	bills := make([]bill, 1+journeys)
	for i := range bills {
		var err error
		if bills[i], err = new(plan).bill(ctx); err != nil {
			return nil, err
		}
	}
	bills = bills[1:]
	slices.SortFunc(bills, func(a, b bill) int { return cmp.Compare(a.total(), b.total()) })
	return bills[len(bills)/2], nil
}

func (j *journey) bill(ctx context.Context) (bill, error) {
	if err := j.signedByAll(ctx); err != nil {
		return nil, err
	}
	if err := j.Idle(ctx); err != nil {
		return nil, err
	}
	sealed, err := j.api.DownloadSealed(ctx, j.id)
	if err != nil {
		return nil, err
	}
	used, _, err := j.reading(ctx)
	if err != nil {
		return nil, err
	}
	// GuardDuty reads the original and tags it, and S3's notice to it is an event that the account pays for.
	used[scannedObjects]++
	used[scannedData] += float64(j.fileBytes()) / gigabyte
	used[objectReads]++
	used[objectWrites]++
	used[busEvents]++
	if j.browses {
		used[transferOut] = float64(j.downloaded+len(sealed)) / gigabyte
	}
	used[objectStorage], err = j.storedGB(ctx)
	return used, err
}

func (j *journey) storedGB(ctx context.Context) (stored float64, err error) {
	for bucket, prefixes := range map[string][]string{
		j.Settings.FilesBucket: topology.DocumentPrefixes(), j.Settings.ArchiveBucket: {topology.SealedPrefix},
	} {
		for _, prefix := range prefixes {
			objects, err := j.objects(ctx, bucket, prefix)
			if err != nil {
				return 0, err
			}
			for _, object := range objects {
				stored += float64(*object.Size) / gigabyte
			}
		}
	}
	return stored, nil
}

func signatureToDownload(ctx context.Context, s meteredStack) ([]row, error) {
	var times []float64
	for range 1 + journeys {
		j := &journey{meteredStack: s}
		if err := j.signedByAll(ctx); err != nil {
			return nil, err
		}
		signed := time.Now()
		if err := j.awaitSealed(ctx); err != nil {
			return nil, err
		}
		times = append(times, milliseconds(time.Since(signed)))
	}
	return []row{{"signature_to_download", median(times[1:]), 0, "ms"}}, s.Idle(ctx)
}

func (j *journey) awaitSealed(ctx context.Context) error {
	for deadline := time.Now().Add(sealPatience); ; time.Sleep(sealPoll) {
		if _, err := j.api.DownloadSealed(ctx, j.id); err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}
