package provision

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/topology"
)

// DeadLetterSuffix, after a queue's URL, gives the URL of its dead-letter queue.
const DeadLetterSuffix = topology.DeadLetterSuffix

func (s *stack) queues(ctx context.Context) error {
	client := sqs.NewFromConfig(s.aws)
	for _, f := range topology.Functions() {
		if f.Queue == nil {
			continue
		}
		name := s.name + "-" + f.Name
		dead, err := client.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: aws.String(name + DeadLetterSuffix)})
		if err != nil {
			return err
		}
		queue, err := client.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &name})
		if err != nil {
			return err
		}
		redrive := fmt.Sprintf(`{"deadLetterTargetArn":%q,"maxReceiveCount":"%d"}`, QueueARN(*dead.QueueUrl), topology.MaxReceives)
		_, err = client.SetQueueAttributes(ctx, &sqs.SetQueueAttributesInput{
			QueueUrl: queue.QueueUrl,
			Attributes: map[string]string{
				"VisibilityTimeout": strconv.Itoa(2 * int(f.Timeout.Seconds())),
				"RedrivePolicy":     redrive,
			},
		})
		if err != nil {
			return err
		}
		s.settings.QueueURLPrefix = strings.TrimSuffix(*queue.QueueUrl, f.Name)
	}
	return nil
}

func (s *stack) bus(ctx context.Context) error {
	client := eventbridge.NewFromConfig(s.aws)
	bus := &s.settings.Bus
	if _, err := client.CreateEventBus(ctx, &eventbridge.CreateEventBusInput{Name: bus}); unlessExists(err) != nil {
		return err
	}
	for _, f := range topology.Functions() {
		if f.Queue != nil && f.Queue.Pattern != "" {
			if err := s.route(ctx, client, *bus, f.Name, f.Queue.Pattern); err != nil {
				return err
			}
		}
		if f.Queue != nil && f.Queue.ScanResults {
			if err := s.route(ctx, client, "default", f.Name, topology.ScanResultPattern(s.settings.FilesBucket)); err != nil {
				return err
			}
		}
		if f.Queue != nil && f.Queue.MailFeedback {
			if err := s.route(ctx, client, "default", f.Name, topology.MailFeedbackPattern(*bus)); err != nil {
				return err
			}
		}
	}
	return nil
}

// route sends the events on a bus that match a pattern to a function's queue.
func (s *stack) route(ctx context.Context, client *eventbridge.Client, bus, function, pattern string) error {
	rule := function
	if bus != s.settings.Bus {
		rule = s.name + "-" + function // other stacks can have rules there too
	}
	if _, err := client.PutRule(ctx, &eventbridge.PutRuleInput{EventBusName: &bus, Name: &rule, EventPattern: &pattern}); err != nil {
		return err
	}
	target := eventtypes.Target{Id: &function, Arn: aws.String(QueueARN(s.settings.QueueURLPrefix + function))}
	_, err := client.PutTargets(ctx, &eventbridge.PutTargetsInput{EventBusName: &bus, Rule: &rule, Targets: []eventtypes.Target{target}})
	return err
}

// stateMachine replaces a machine whose definition has changed, because kumo cannot update one.
func (s *stack) stateMachine(ctx context.Context) error {
	client := sfn.NewFromConfig(s.aws)
	definition := topology.StateMachineDefinition(FunctionARN)
	s.settings.StateMachineARN = arn("states", "stateMachine:"+s.name)
	machine := &s.settings.StateMachineARN

	existing, err := client.DescribeStateMachine(ctx, &sfn.DescribeStateMachineInput{StateMachineArn: machine})
	switch {
	case hasCode(err, "StateMachineDoesNotExist"):
	case err != nil:
		return err
	case aws.ToString(existing.Definition) == definition:
		return nil
	default:
		if _, err := client.DeleteStateMachine(ctx, &sfn.DeleteStateMachineInput{StateMachineArn: machine}); err != nil {
			return err
		}
	}
	_, err = client.CreateStateMachine(ctx, &sfn.CreateStateMachineInput{
		Name:       &s.name,
		Definition: &definition,
		RoleArn:    aws.String("arn:aws:iam::" + emulator.Account + ":role/" + s.name),
	})
	return err
}

func (s *stack) mailIdentity(ctx context.Context) error {
	_, domain, _ := strings.Cut(mailFrom, "@")
	_, err := sesv2.NewFromConfig(s.aws).CreateEmailIdentity(ctx, &sesv2.CreateEmailIdentityInput{EmailIdentity: &domain})
	return unlessExists(err)
}
