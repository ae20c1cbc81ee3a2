// Package deadletters shows the messages that functions gave up on, and puts them back.
package deadletters

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/topology"
)

const (
	batchSize = 10
	// holdSeconds is how long a message stays hidden if the command dies while holding it.
	holdSeconds = 60
	// maxListed bounds a list, which must hold every message that it shows.
	maxListed = 100
)

// Queues are the dead-letter queues of one stack. Each goes by the name of its function.
type Queues struct {
	client    *sqs.Client
	counter   *bus.Queues
	urlPrefix string
}

// New opens a stack's dead-letter queues.
func New(cfg aws.Config, queueURLPrefix string) Queues {
	return Queues{sqs.NewFromConfig(cfg), bus.NewQueues(cfg, queueURLPrefix), queueURLPrefix}
}

// Choose returns the names given, or all if none is. It refuses one that no queue has.
func Choose(names []string) ([]string, error) {
	for _, name := range names {
		if !slices.Contains(topology.QueueNames(), name) {
			return nil, fmt.Errorf("there is no queue %q: choose from %s", name, strings.Join(topology.QueueNames(), ", "))
		}
	}
	if len(names) == 0 {
		return topology.QueueNames(), nil
	}
	return names, nil
}

func (q Queues) deadURL(name string) *string {
	return new(q.urlPrefix + name + topology.DeadLetterSuffix)
}

// Count returns about how many messages wait in a function's queue, and how many are dead.
func (q Queues) Count(ctx context.Context, name string) (waiting, dead int, err error) {
	if waiting, err = q.counter.Length(ctx, name); err == nil {
		dead, err = q.counter.Length(ctx, name+topology.DeadLetterSuffix)
	}
	return waiting, dead, err
}

// receive polls long, since a short poll asks only some of SQS's servers and can miss messages.
func (q Queues) receive(ctx context.Context, name string) ([]types.Message, error) {
	answer, err := q.client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
		QueueUrl: q.deadURL(name), MaxNumberOfMessages: batchSize, VisibilityTimeout: holdSeconds, WaitTimeSeconds: 1,
	})
	if err != nil {
		return nil, err
	}
	return answer.Messages, nil
}

func (q Queues) release(ctx context.Context, name string, held []types.Message) (err error) {
	for _, m := range held {
		_, failure := q.client.ChangeMessageVisibility(context.WithoutCancel(ctx), &sqs.ChangeMessageVisibilityInput{
			QueueUrl: q.deadURL(name), ReceiptHandle: m.ReceiptHandle,
		})
		err = errors.Join(err, failure)
	}
	return err
}

// Letter is a dead message. The function's log has its errors under this id.
type Letter struct {
	ID   string `json:"message_id"`
	Body string `json:"body"`
}

// List returns about the first hundred dead letters of a function, and leaves them where they are.
func (q Queues) List(ctx context.Context, name string) (letters []Letter, err error) {
	held := map[string]types.Message{}
	defer func() { err = errors.Join(err, q.release(ctx, name, slices.Collect(maps.Values(held)))) }()
	for letters = []Letter{}; len(letters) < maxListed; {
		batch, err := q.receive(ctx, name)
		if err != nil || len(batch) == 0 {
			return letters, err
		}
		for _, m := range batch {
			id := aws.ToString(m.MessageId)
			if _, seen := held[id]; !seen {
				letters = append(letters, Letter{id, aws.ToString(m.Body)})
			}
			held[id] = m
		}
	}
	return letters, nil
}

// Move puts a function's dead letters back in its queue. Each is deleted only once its copy is there,
// so a failure can repeat a message and cannot lose one.
func (q Queues) Move(ctx context.Context, name string) (moved int, _ error) {
	for {
		batch, err := q.receive(ctx, name)
		if err != nil || len(batch) == 0 {
			return moved, err
		}
		for i, m := range batch {
			_, err := q.client.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: new(q.urlPrefix + name), MessageBody: m.Body})
			if err == nil {
				_, err = q.client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: q.deadURL(name), ReceiptHandle: m.ReceiptHandle})
			}
			if err != nil {
				return moved, errors.Join(err, q.release(ctx, name, batch[i:]))
			}
			moved++
		}
	}
}
