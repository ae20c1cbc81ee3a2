package emulator

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/paraph/paraph/internal/local/awsjson"
)

func TestMain(m *testing.M) {
	RunIfChild()
	os.Exit(m.Run())
}

func TestARestartBringsBackTheMessagesThatWereNotDeletedAndNoOthers(t *testing.T) {
	p := newPair(t)
	var queue struct{ QueueURL string }
	sqs := func(operation string, input map[string]any, output any) {
		input["QueueUrl"] = queue.QueueURL
		must(t, awsjson.At(t.Context(), p.ours.URL, &http.Transport{DisableKeepAlives: true}).Do("AmazonSQS."+operation, input, output))
	}
	create := func() *s3.Client {
		sqs("CreateQueue", map[string]any{"QueueName": "work"}, &queue)
		files := s3.NewFromConfig(Config(p.ours.URL), func(o *s3.Options) { o.UsePathStyle = true })
		_, err := files.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("files")})
		must(t, err)
		_, err = files.PutBucketNotificationConfiguration(t.Context(), &s3.PutBucketNotificationConfigurationInput{
			Bucket: new("files"), NotificationConfiguration: &types.NotificationConfiguration{QueueConfigurations: []types.QueueConfiguration{
				{QueueArn: new("arn:aws:sqs:us-east-1:000000000000:work"), Events: []types.Event{types.EventS3ObjectCreated}},
			}},
		})
		must(t, err)
		must(t, p.ours.Resume())
		return files
	}
	// receive takes all messages, and deletes those about something that is done.
	receive := func() (about []string) {
		var got struct {
			Messages []struct{ Body, ReceiptHandle string }
		}
		sqs("ReceiveMessage", map[string]any{"MaxNumberOfMessages": 10}, &got)
		for _, m := range got.Messages {
			var event struct {
				Records []struct {
					S3 struct{ Object struct{ Key string } }
				}
			}
			if json.Unmarshal([]byte(m.Body), &event) == nil {
				m.Body = "object " + event.Records[0].S3.Object.Key
			}
			if about = append(about, m.Body); strings.HasSuffix(m.Body, "done") {
				sqs("DeleteMessage", map[string]any{"ReceiptHandle": m.ReceiptHandle}, nil)
			}
		}
		return about
	}

	files := create()
	for _, name := range []string{"done", "held"} {
		sqs("SendMessage", map[string]any{"MessageBody": name}, nil)
		_, err := files.PutObject(t.Context(), &s3.PutObjectInput{Bucket: new("files"), Key: &name, Body: strings.NewReader(name)})
		must(t, err)
	}
	receive()
	sqs("SendMessage", map[string]any{"MessageBody": "waiting"}, nil)
	sqs("SendMessage", map[string]any{"MessageBody": "delayed", "DelaySeconds": 900}, nil)
	p.restart()
	create()
	if got := receive(); !slices.Equal(got, []string{"held", "object held", "waiting"}) {
		t.Errorf("the queue has %q", got)
	}
}

func TestAFileThatAPowerCutEmptiedDoesNotSpoilLaterObjectsWithTheSameBytes(t *testing.T) {
	p, bucket := newPair(t), new("files")
	put := func(key string) *s3.Client {
		files := s3.NewFromConfig(Config(p.ours.URL), func(o *s3.Options) { o.UsePathStyle = true })
		_, err := files.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: bucket})
		must(t, err)
		_, err = files.PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: &key, Body: strings.NewReader("contract")})
		must(t, err)
		return files
	}
	put("before")
	must(t, os.Truncate(filepath.Join(p.dir, contentsFolder, fmt.Sprintf("%x", sha256.Sum256([]byte("contract")))), 0))
	p.restart()
	object, err := put("after").GetObject(t.Context(), &s3.GetObjectInput{Bucket: bucket, Key: new("after")})
	must(t, err)
	defer object.Body.Close()
	if got, err := io.ReadAll(object.Body); err != nil || string(got) != "contract" {
		t.Errorf("the object holds %q (%v)", got, err)
	}
}

func TestDamagedKeysAreNotReplacedByNewOnes(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "kms.json"), []byte(`{"keys": {`), 0o600))
	if _, err := Start(t.Context(), Options{DataDir: dir}); err == nil || !strings.Contains(err.Error(), "kms.json is damaged") {
		t.Errorf("the start gave %v", err)
	}
}
