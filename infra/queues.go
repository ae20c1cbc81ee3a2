package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

const busName = "changes"

// visibilityMargin is how much longer a message stays hidden than its function can run.
// It is small because the sum is also the wait before a retry.
const visibilityMargin = 30 * time.Second

// addQueues creates each function's queue and connects its sources. Queues are not retained:
// the sweeper finds all outstanding work again in the table.
func (data *dataStack) addQueues(stack awscdk.Stack, d deployment) error {
	data.queues = map[string]awssqs.Queue{}
	var notifications []any
	for _, f := range d.functions {
		if f.Queue == nil {
			continue
		}
		scope := constructs.NewConstruct(stack, &f.Name)
		queue := newQueue(scope, d.config, f)
		data.queues[f.Name] = queue
		if f.Queue.Pattern != "" {
			if err := routeEvents(scope, "Rule", data.bus.EventBusName(), f.Queue.Pattern, queue); err != nil {
				return err
			}
		}
		if f.Queue.ScanResults {
			pattern := topology.ScanResultPattern(*d.bucketName(filesBucketName))
			if err := routeEvents(scope, "ScanResults", jsii.String("default"), pattern, queue); err != nil {
				return err
			}
		}
		if f.Queue.MailFeedback {
			pattern := topology.MailFeedbackPattern(*d.named(busName))
			if err := routeEvents(scope, "MailFeedback", jsii.String("default"), pattern, queue); err != nil {
				return err
			}
		}
		if f.Queue.Prefix != "" {
			notifications = append(notifications, data.routeObjects(d.config, f.Queue.Prefix, queue))
		}
	}
	// Set on the bucket itself, because the CDK's own way deploys a function that may reconfigure buckets.
	configuration := &awss3.CfnBucket_NotificationConfigurationProperty{QueueConfigurations: &notifications}
	if d.ClamdAddress == "" {
		// GuardDuty turns this on by itself. Unless the template agrees, the bucket's next update turns it off, and scanning stops.
		configuration.EventBridgeConfiguration = &awss3.CfnBucket_EventBridgeConfigurationProperty{EventBridgeEnabled: jsii.Bool(true)}
	}
	data.filesResource().SetNotificationConfiguration(configuration)
	return nil
}

func newQueue(scope constructs.Construct, c config, f topology.Function) awssqs.Queue {
	deadLetters := awssqs.NewQueue(scope, jsii.String("DeadLetters"), &awssqs.QueueProps{
		QueueName:       c.named(f.Name + topology.DeadLetterSuffix),
		RetentionPeriod: awscdk.Duration_Days(jsii.Number(14)),
		Encryption:      awssqs.QueueEncryption_SQS_MANAGED,
		EnforceSSL:      jsii.Bool(true),
	})
	return awssqs.NewQueue(scope, jsii.String("Queue"), &awssqs.QueueProps{
		QueueName:         c.named(f.Name),
		VisibilityTimeout: duration(f.Timeout + visibilityMargin),
		Encryption:        awssqs.QueueEncryption_SQS_MANAGED,
		EnforceSSL:        jsii.Bool(true),
		DeadLetterQueue:   &awssqs.DeadLetterQueue{Queue: deadLetters, MaxReceiveCount: jsii.Number(topology.MaxReceives)},
	})
}

func routeEvents(scope constructs.Construct, id string, bus *string, patternJSON string, queue awssqs.Queue) error {
	var pattern map[string]any
	if err := json.Unmarshal([]byte(patternJSON), &pattern); err != nil {
		return fmt.Errorf("event pattern of %s: %w", *scope.Node().Id(), err)
	}
	rule := awsevents.NewCfnRule(scope, &id, &awsevents.CfnRuleProps{
		EventBusName: bus,
		EventPattern: &pattern,
		Targets:      &[]any{&awsevents.CfnRule_TargetProperty{Id: jsii.String("queue"), Arn: queue.QueueArn()}},
	})
	admit(queue, "events.amazonaws.com", map[string]any{
		"ArnEquals": map[string]any{"aws:SourceArn": rule.AttrArn()},
	})
	return nil
}

func (data *dataStack) routeObjects(c config, prefix string, queue awssqs.Queue) *awss3.CfnBucket_QueueConfigurationProperty {
	// S3 tries the queue while it creates the bucket, so the policy comes first and knows the bucket by name.
	policy := admit(queue, "s3.amazonaws.com", map[string]any{
		"ArnEquals":    map[string]any{"aws:SourceArn": bucketARN(c.bucketName(filesBucketName))},
		"StringEquals": map[string]any{"aws:SourceAccount": awscdk.Aws_ACCOUNT_ID()},
	})
	data.filesResource().Node().AddDependency(policy)

	return &awss3.CfnBucket_QueueConfigurationProperty{
		Event: jsii.String("s3:ObjectCreated:*"),
		Queue: queue.QueueArn(),
		Filter: &awss3.CfnBucket_NotificationFilterProperty{
			S3Key: &awss3.CfnBucket_S3KeyFilterProperty{
				Rules: &[]any{&awss3.CfnBucket_FilterRuleProperty{Name: jsii.String("prefix"), Value: &prefix}},
			},
		},
	}
}

func (data *dataStack) filesResource() awss3.CfnBucket {
	return data.files.Node().DefaultChild().(awss3.CfnBucket)
}

// admit lets a service send to the queue, and returns the policy that says so.
func admit(queue awssqs.Queue, service string, conditions map[string]any) constructs.IDependable {
	return queue.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(&service, nil)},
		Actions:    jsii.Strings("sqs:SendMessage"),
		Resources:  &[]*string{queue.QueueArn()},
		Conditions: &conditions,
	})).PolicyDependable
}

func duration(d time.Duration) awscdk.Duration {
	return awscdk.Duration_Seconds(jsii.Number(d.Seconds()))
}
