package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const (
	fewStored, manyStored = 50, 5000
	localRounds           = 21
	localSigner           = "buyer@example.com"
	localPatience         = time.Minute
)

var (
	anyID        = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	bytesWritten = regexp.MustCompile(`(?m)^write_bytes: (\d+)`)
)

// localAtHundredTimes measures one stack before and after it is filled. Two side by side would share this process's heap.
func localAtHundredTimes(ctx context.Context) (_ []row, err error) {
	dir, err := os.MkdirTemp("", "paraph-bench")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	var s meteredStack
	start := func() (err error) {
		if s.Stack, err = local.Start(ctx, local.Options{DataDir: dir, RateScale: 1000}); err == nil {
			s.api, err = client.New(s.BaseURL, s.LiveKey)
		}
		return err
	}
	defer func() {
		if s.Stack != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if err := start(); err != nil {
		return nil, err
	}
	original, err := s.completedDocument(ctx)
	if err != nil {
		return nil, err
	}
	var took, written, started [2]float64
	for i, copies := range []int{fewStored - 2, manyStored - fewStored - localRounds} {
		if err := s.storeCopies(ctx, original, copies); err != nil {
			return nil, err
		}
		if took[i], written[i], err = s.sendAndSignRounds(ctx); err != nil {
			return nil, err
		}
		if err := s.Close(); err != nil {
			return nil, err
		}
		starting, err := timed(start)()
		if err != nil {
			return nil, err
		}
		started[i] = milliseconds(starting)
	}
	return []row{
		{"local_at_100x", took[1], took[0], "ms"},
		{"local_written_at_100x", written[1] / 1000, written[0] / 1000, "kB"},
		{"local_start_at_100x", started[1], started[0], "ms"},
	}, nil
}

// sendAndSignRounds returns the medians of a document's time, and of the bytes that it has written to the disk.
func (s meteredStack) sendAndSignRounds(ctx context.Context) (ms, bytes float64, _ error) {
	before, err := s.writtenAtRest(ctx)
	if err != nil {
		return 0, 0, err
	}
	var times, sizes []float64
	for range localRounds {
		start := time.Now()
		if _, err := s.sendAndSign(ctx); err != nil {
			return 0, 0, err
		}
		times = append(times, milliseconds(time.Since(start)))
		after, err := s.writtenAtRest(ctx)
		if err != nil {
			return 0, 0, err
		}
		sizes, before = append(sizes, after-before), after
	}
	return median(times), median(sizes), nil
}

// writtenAtRest is Linux's count of what this process has written to disks. kumo's processes write only when a key changes.
func (s meteredStack) writtenAtRest(ctx context.Context) (float64, error) {
	if err := s.Idle(ctx); err != nil {
		return 0, err
	}
	time.Sleep(300 * time.Millisecond) // the journal wipes replaced values in the background
	counts, err := os.ReadFile("/proc/self/io")
	match := bytesWritten.FindSubmatch(counts)
	if match == nil {
		return 0, errors.Join(errors.New("this system does not count the bytes that a process writes"), err)
	}
	return strconv.ParseFloat(string(match[1]), 64)
}

// sendAndSign takes a document from its creation to its sealed file. It does not use Idle, whose pauses would hide the stack's own time.
func (s meteredStack) sendAndSign(ctx context.Context) (id string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, localPatience)
	defer cancel()
	latestLink := func() string { return mailedLink.FindString(s.Inbox.Latest(localSigner).Text) }
	earlier := latestLink()
	field := client.FieldInput{Type: "signature", Box: client.Box{Page: 1, X: 72, Y: 200, Width: 180, Height: 50}}
	created, err := s.api.CreateAndSend(ctx, client.CreateAndSendInput{
		File:    client.File{Filename: "contract.pdf"},
		Signers: []client.SignerInput{{Email: localSigner, Name: "A Signer", Fields: []client.FieldInput{field}}},
	})
	if err != nil {
		return "", err
	}
	if err := s.api.Upload(ctx, created.UploadTarget, pdftest.Numbered(1).Bytes()); err != nil {
		return "", err
	}
	if _, err := s.api.Complete(ctx, created.DocumentID); err != nil {
		return "", err
	}
	for link := earlier; link == earlier || link == ""; link = latestLink() {
		if err := ctx.Err(); err != nil {
			return "", fmt.Errorf("wait for the invitation: %w", err)
		}
		time.Sleep(5 * time.Millisecond)
	}
	if err := (&journey{meteredStack: s}).sign(ctx, localSigner); err != nil {
		return "", err
	}
	for {
		if _, err := s.api.DownloadSealed(ctx, created.DocumentID); !errors.Is(err, client.NotFound) {
			return created.DocumentID, err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// stored is all that one completed document has left in the stack.
type stored struct {
	// ids are those of the document, its signers, its mails and so on.
	ids   []string
	items []tableItem
	// objects are each a bucket, a slash and a key.
	objects []string
	mails   [][]byte
}

// completedDocument takes two documents to their end, and returns what the second has added.
func (s meteredStack) completedDocument(ctx context.Context) (d stored, err error) {
	var id string
	var tables [2][]tableItem
	var earlierMails int
	for i := range tables {
		earlierMails = len(s.Inbox.Messages())
		if id, err = s.sendAndSign(ctx); err != nil {
			return d, err
		}
		if err := s.Idle(ctx); err != nil {
			return d, err
		}
		all, err := dynamodb.NewFromConfig(s.Backend().AWS).Scan(ctx, &dynamodb.ScanInput{TableName: &s.Settings.Table})
		if err != nil {
			return d, err
		}
		for _, item := range all.Items {
			tables[i] = append(tables[i], item)
		}
	}
	earlierKeys := ""
	for _, item := range tables[0] {
		earlierKeys += item.address()
	}
	for _, item := range tables[1] {
		if !strings.Contains(earlierKeys, item.address()) {
			d.items, d.ids = append(d.items, item), append(d.ids, anyID.FindAllString(item.address(), -1)...)
		}
	}
	slices.Sort(d.ids)
	d.ids = slices.DeleteFunc(slices.Compact(d.ids), func(id string) bool { return strings.Contains(earlierKeys, id) })

	for _, bucket := range []string{s.Settings.FilesBucket, s.Settings.ArchiveBucket} {
		all, err := s.s3().ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket})
		if err != nil {
			return d, err
		}
		for _, object := range all.Contents {
			if strings.Contains(*object.Key, id) {
				d.objects = append(d.objects, bucket+"/"+*object.Key)
			}
		}
	}
	for _, mail := range s.Inbox.Messages()[earlierMails:] {
		request, err := json.Marshal(map[string]any{
			"Destination": map[string]any{"ToAddresses": []string{"earlier@example.com"}},
			"Content":     map[string]any{"Raw": map[string]any{"Data": []byte("Subject: Earlier\r\n\r\n" + mail.Text + mail.HTML)}},
		})
		if err != nil {
			return d, err
		}
		d.mails = append(d.mails, request)
	}
	fmt.Fprintf(os.Stderr, "a completed document has %d items, %d objects and %d mails\n", len(d.items), len(d.objects), len(d.mails))
	return d, nil
}

func (it tableItem) address() string { return "<" + it.text("pk") + " " + it.text("sk") + ">" }

func (s meteredStack) storeCopies(ctx context.Context, d stored, copies int) error {
	buckets := s.s3()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for range copies {
		group.Go(func() error { return s.storeCopy(ctx, buckets, d) })
	}
	return group.Wait()
}

// storeCopy stores a document's items, objects and mails again, under new ids.
func (s meteredStack) storeCopy(ctx context.Context, buckets *s3.Client, d stored) error {
	items, objects := slices.Clone(d.items), slices.Clone(d.objects)
	for _, id := range d.ids {
		fresh := uuid.NewString()
		for i := range items {
			items[i] = items[i].replacing(id, fresh)
		}
		for i := range objects {
			objects[i] = strings.ReplaceAll(objects[i], id, fresh)
		}
	}
	puts := make([]types.WriteRequest, len(items))
	for i, item := range items {
		if item.address() == d.items[i].address() { // its key is a hash
			item["pk"] = &types.AttributeValueMemberS{Value: item.text("pk") + uuid.NewString()}
		}
		puts[i].PutRequest = &types.PutRequest{Item: item}
	}
	for i, object := range objects {
		bucket, key, _ := strings.Cut(object, "/")
		if _, err := buckets.CopyObject(ctx, &s3.CopyObjectInput{Bucket: &bucket, Key: &key, CopySource: &d.objects[i]}); err != nil {
			return err
		}
	}
	for _, mail := range d.mails {
		if err := s.Inbox.Record(mail, s.Now()); err != nil {
			return err
		}
	}
	return s.putAll(ctx, puts)
}

func (s meteredStack) s3() *s3.Client {
	return s3.NewFromConfig(s.Backend().AWS, func(o *s3.Options) { o.UsePathStyle = true })
}
