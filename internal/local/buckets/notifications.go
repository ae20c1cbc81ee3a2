package buckets

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/paraph/paraph/internal/local/underway"
)

type queueConfiguration struct {
	ID     string `xml:"Id"`
	Queue  string
	Events []string                       `xml:"Event"`
	Rules  []struct{ Name, Value string } `xml:"Filter>S3Key>FilterRule"`
}

func (c queueConfiguration) wants(key, event string) bool {
	for _, rule := range c.Rules {
		has := strings.HasPrefix
		if strings.EqualFold(rule.Name, "suffix") {
			has = strings.HasSuffix
		}
		if !has(key, rule.Value) {
			return false
		}
	}
	return slices.ContainsFunc(c.Events, func(wanted string) bool { return strings.HasPrefix("s3:"+event, strings.TrimSuffix(wanted, "*")) })
}

// notifications are the messages that tell of an event, such as ObjectCreated:Put.
func (b *bucket) notifications(v Version, event string) (messages []underway.Message) {
	for _, c := range b.notifies {
		queue, err := arn.Parse(c.Queue)
		if err != nil || !c.wants(v.Key, event) {
			continue
		}
		body, _ := json.Marshal(events.S3Event{Records: []events.S3EventRecord{{ // every member has a JSON form
			EventVersion: "2.1", EventSource: "aws:s3", AWSRegion: queue.Region, EventTime: v.Modified, EventName: event,
			S3: events.S3Entity{
				SchemaVersion: "1.0", ConfigurationID: c.ID,
				Bucket: events.S3Bucket{Name: b.name, Arn: "arn:aws:s3:::" + b.name},
				Object: events.S3Object{Key: url.QueryEscape(v.Key), Size: v.Size, ETag: strings.Trim(v.ETag, `"`)},
			},
		}}})
		messages = append(messages, underway.Message{QueueURL: queueURLStart + queue.AccountID + "/" + queue.Resource, Body: string(body)})
	}
	return messages
}

// queueURLStart is how kumo begins a queue's URL, wherever it listens.
const queueURLStart = "http://localhost:4566/"
