package emulator

import (
	"encoding/json"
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

func TestDamagedKeysAreNotReplacedByNewOnes(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "kms.json"), []byte(`{"keys": {`), 0o600))
	if _, err := Start(t.Context(), Options{DataDir: dir}); err == nil || !strings.Contains(err.Error(), "kms.json is damaged") {
		t.Errorf("the start gave %v", err)
	}
}
