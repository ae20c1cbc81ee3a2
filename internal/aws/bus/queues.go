package bus

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/paraph/paraph/internal/aws/format"
)

// Nudge tells a function to look at something that is due. The table says what there is to do.
type Nudge struct {
	Format int    `json:"format"`
	Due    string `json:"due"`
}

// Queues are the functions' queues.
type Queues struct {
	client    *sqs.Client
	urlPrefix string
}

// NewQueues opens the queues whose URLs are a prefix and a function's name.
func NewQueues(cfg aws.Config, urlPrefix string) *Queues {
	return &Queues{client: sqs.NewFromConfig(cfg), urlPrefix: urlPrefix}
}

// Nudge has a function look at the thing with this id, no sooner than after a delay of at most 15 minutes.
func (q *Queues) Nudge(ctx context.Context, function, id string, delay time.Duration) error {
	body, err := json.Marshal(Nudge{Format: format.Nudge.Current(), Due: id})
	if err != nil {
		return fmt.Errorf("encode a nudge: %w", err)
	}
	_, err = q.client.SendMessage(ctx, &sqs.SendMessageInput{
		QueueUrl: new(q.urlPrefix + function), MessageBody: new(string(body)), DelaySeconds: int32(max(0, math.Ceil(delay.Seconds()))),
	})
	if err != nil {
		return fmt.Errorf("queue work for the %s function: %w", function, err)
	}
	return nil
}

// Hurry is Nudge for work that is already stored as due, so its failure fails nothing.
func (q *Queues) Hurry(ctx context.Context, function, id string) {
	if err := q.Nudge(ctx, function, id, 0); err != nil {
		slog.WarnContext(ctx, "due work was not queued; the sweeper will", "function", function, "id", id, "error", err)
	}
}

// Length returns about how many messages a queue holds, with those that are being handled.
func (q *Queues) Length(ctx context.Context, queue string) (total int, _ error) {
	counts := []types.QueueAttributeName{
		types.QueueAttributeNameApproximateNumberOfMessages, types.QueueAttributeNameApproximateNumberOfMessagesNotVisible,
	}
	answer, err := q.client.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: new(q.urlPrefix + queue), AttributeNames: counts})
	if err != nil {
		return 0, fmt.Errorf("count the messages in %s: %w", queue, err)
	}
	for _, name := range counts {
		n, _ := strconv.Atoi(answer.Attributes[string(name)])
		total += n
	}
	return total, nil
}
