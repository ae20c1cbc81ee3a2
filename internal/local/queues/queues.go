// Package queues feeds a function from its SQS queue, as Lambda's event source mapping does.
package queues

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/lambdas"
	"github.com/paraph/paraph/internal/local/provision"
	"github.com/paraph/paraph/internal/topology"
)

const (
	concurrentBatches = 8
	// pollSeconds is short because kumo's long poll wakes for a new message, but not for one whose delay ends.
	pollSeconds = 1
)

// Poller hands one queue's messages to its function.
type Poller struct {
	SQS      *sqs.Client
	URL      string
	Function topology.Function
	Runtime  *lambdas.Runtime
	Log      *slog.Logger
	// FirstRetry is the pause after a first failure. It doubles with each further one.
	// On AWS the pause is the visibility timeout, which is minutes.
	FirstRetry time.Duration
	// Durable makes Run lose no message when it ends, which takes up to one poll longer.
	Durable bool
	// Batches is how many batches are handled at once. Zero means 8.
	Batches int

	work       sync.WaitGroup
	mu         sync.Mutex
	unfinished []types.Message
}

// Run polls until ctx ends.
func (p *Poller) Run(ctx context.Context) {
	slots := make(chan struct{}, cmp.Or(p.Batches, concurrentBatches))
	for ctx.Err() == nil {
		slots <- struct{}{}
		batch := p.receive(ctx, pollSeconds)
		p.work.Go(func() {
			p.process(ctx, batch)
			<-slots
		})
	}
	p.work.Wait()
	if p.Durable {
		for _, message := range p.unfinished {
			p.putBack(context.WithoutCancel(ctx), message)
		}
	}
}

// Empty reports whether no message is waiting or held. Delayed messages do not count.
func (p *Poller) Empty(ctx context.Context) (bool, error) {
	counts := []types.QueueAttributeName{
		types.QueueAttributeNameApproximateNumberOfMessages,
		types.QueueAttributeNameApproximateNumberOfMessagesNotVisible,
	}
	queue, err := p.SQS.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: &p.URL, AttributeNames: counts})
	if err != nil {
		return false, err
	}
	return queue.Attributes[string(counts[0])] == "0" && queue.Attributes[string(counts[1])] == "0", nil
}

func (p *Poller) receive(ctx context.Context, waitSeconds int32) []types.Message {
	call := ctx
	if p.Durable {
		// A poll that is cancelled can still take a message.
		call = context.WithoutCancel(ctx)
	}
	received, err := p.SQS.ReceiveMessage(call, &sqs.ReceiveMessageInput{
		QueueUrl:                    &p.URL,
		MaxNumberOfMessages:         int32(p.Function.Queue.BatchSize),
		WaitTimeSeconds:             waitSeconds,
		MessageAttributeNames:       []string{"All"},
		MessageSystemAttributeNames: []types.MessageSystemAttributeName{types.MessageSystemAttributeNameAll},
	})
	if err != nil {
		if ctx.Err() == nil {
			p.report(err)
			pause(ctx, time.Second)
		}
		return nil
	}
	return received.Messages
}

func (p *Poller) process(ctx context.Context, batch []types.Message) {
	if len(batch) == 0 {
		return
	}
	failed, err := p.invoke(ctx, batch)
	for _, message := range batch {
		if err != nil || slices.Contains(failed, *message.MessageId) {
			p.work.Go(func() { p.retry(ctx, message) })
		} else {
			p.delete(context.WithoutCancel(ctx), message)
		}
	}
}

// invoke returns the ids of the messages that failed, or an error if the whole batch did.
func (p *Poller) invoke(ctx context.Context, batch []types.Message) (failed []string, err error) {
	var event events.SQSEvent
	for _, message := range batch {
		event.Records = append(event.Records, p.record(message))
	}
	payload, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	output, err := p.Runtime.Invoke(ctx, p.Function.Name, payload)
	if err != nil {
		return nil, err
	}
	var response events.SQSEventResponse
	if err := json.Unmarshal(output, &response); err != nil {
		return nil, err
	}
	for _, failure := range response.BatchItemFailures {
		if !slices.ContainsFunc(batch, func(m types.Message) bool { return *m.MessageId == failure.ItemIdentifier }) {
			return nil, fmt.Errorf("no message in the batch has the id %q", failure.ItemIdentifier)
		}
		failed = append(failed, failure.ItemIdentifier)
	}
	return failed, nil
}

func (p *Poller) record(message types.Message) events.SQSMessage {
	attributes := map[string]events.SQSMessageAttribute{}
	for name, value := range message.MessageAttributes {
		attributes[name] = events.SQSMessageAttribute{
			DataType: aws.ToString(value.DataType), StringValue: value.StringValue, BinaryValue: value.BinaryValue,
		}
	}
	return events.SQSMessage{
		MessageId:         *message.MessageId,
		ReceiptHandle:     *message.ReceiptHandle,
		Body:              aws.ToString(message.Body),
		Md5OfBody:         aws.ToString(message.MD5OfBody),
		Attributes:        message.Attributes,
		MessageAttributes: attributes,
		EventSource:       "aws:sqs",
		EventSourceARN:    provision.QueueARN(p.URL),
		AWSRegion:         emulator.Region,
	}
}

// retry makes a message visible again and fetches it, since that wakes no long poll.
// After the last attempt the same fetch makes the queue move it to the dead-letter queue.
func (p *Poller) retry(ctx context.Context, message types.Message) {
	attempts, _ := strconv.Atoi(message.Attributes[string(types.MessageSystemAttributeNameApproximateReceiveCount)])
	if attempts < topology.MaxReceives {
		pause(ctx, p.FirstRetry<<max(attempts-1, 0))
	} else {
		p.Log.Error("message goes to the dead-letter queue", "function", p.Function.Name, "message", *message.MessageId)
	}
	if ctx.Err() != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.unfinished = append(p.unfinished, message)
		return
	}
	_, err := p.SQS.ChangeMessageVisibility(context.WithoutCancel(ctx), &sqs.ChangeMessageVisibilityInput{
		QueueUrl: &p.URL, ReceiptHandle: message.ReceiptHandle, VisibilityTimeout: 0,
	})
	p.report(err)
	p.process(ctx, p.receive(ctx, 0))
}

// putBack sends a held message anew before the stack stops, so that a restart need not wait for it to become visible.
func (p *Poller) putBack(ctx context.Context, message types.Message) {
	_, err := p.SQS.SendMessage(ctx, &sqs.SendMessageInput{
		QueueUrl: &p.URL, MessageBody: message.Body, MessageAttributes: message.MessageAttributes,
	})
	p.report(err)
	if err == nil {
		p.delete(ctx, message)
	}
}

func (p *Poller) delete(ctx context.Context, message types.Message) {
	_, err := p.SQS.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: &p.URL, ReceiptHandle: message.ReceiptHandle})
	p.report(err)
}

func (p *Poller) report(err error) {
	if err != nil {
		p.Log.Error("queue call failed", "function", p.Function.Name, "error", err)
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
