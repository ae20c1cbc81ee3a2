package main

import (
	"cmp"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

const metricPeriod = 5 * time.Minute

// alarm goes off when its metric has reached the threshold for so many periods in a row.
type alarm struct {
	name, meaning string
	metric        awscloudwatch.Metric
	threshold     float64
	periods       int
	// below turns the comparison round: the metric is under the threshold.
	below bool
	// missing is what a period without data counts as. By default it is a good one.
	missing awscloudwatch.TreatMissingData
}

func (d deployment) alarms() []alarm {
	alarms := []alarm{
		{
			name: "server-errors", meaning: "Five or more requests were answered with 5xx in five minutes.",
			metric: d.gatewayMetric("5XXError", "Sum"), threshold: 5, periods: 1,
		},
		{
			name: "overdue-work", meaning: "Work is 15 minutes overdue.",
			metric: d.ownMetric(topology.OverdueAge, "Maximum"), threshold: (15 * time.Minute).Seconds(), periods: 2,
		},
		{
			// Lambda reports 0 for each run that succeeds.
			name: "silent-sweeper", meaning: "No sweep has succeeded for ten minutes.",
			metric: d.functionErrors(topology.Sweep, "Minimum"), threshold: 1, periods: 2,
			missing: awscloudwatch.TreatMissingData_BREACHING,
		},
		{
			// The period is long enough for the sweeper to have looked at every queue twice.
			name: "dead-letters", meaning: "A function gave up on a message.",
			metric: over(20*time.Minute, d.ownMetric(topology.DeadLetterCount, "Maximum")), threshold: 1, periods: 1,
		},
		{
			name: "failing-seals", meaning: "A signed document could not be sealed. Paraph keeps trying.",
			metric: d.ownMetric(topology.SealFailures, "Sum"), threshold: 1, periods: 1,
		},
		{
			name: "certificate-expiry", meaning: "The live seal certificate ends within 30 days, or there is no usable one.",
			metric: d.ownMetric(topology.CertificateDaysLeft, "Minimum"), threshold: 30, periods: 1, below: true,
		},
		{
			// One mail that is stuck fails three times in three minutes, and then ever less often.
			name: "failing-mail", meaning: "Three attempts to send mail failed in 15 minutes. Paraph keeps trying for a day.",
			metric: over(15*time.Minute, d.ownMetric(topology.MailFailures, "Sum")), threshold: 3, periods: 1,
		},
		{
			name: "failing-scans", meaning: "The malware scanner failed or was silent three times in 20 minutes. Documents wait for it.",
			metric: over(20*time.Minute, d.ownMetric(topology.ScanFailures, "Sum")), threshold: 3, periods: 1,
		},
	}
	if d.SMTPURL == "" {
		alarms = append(alarms,
			reputationAlarm("bounce-rate", "BounceRate", 0.04, "4% of the account's mail bounces. SES reviews an account at 5%."),
			reputationAlarm("complaint-rate", "ComplaintRate", 0.0008, "0.08% of the account's mail is reported as spam. SES reviews an account at 0.1%."))
	}
	if d.ClamdAddress == "" {
		alarms = append(alarms, alarm{
			name: planRuleName, meaning: "GuardDuty reported a warning or an error for the files bucket, and may not be scanning.",
			metric: metric("AWS/Events", "TriggeredRules", "Sum", "RuleName", *d.named(planRuleName)), threshold: 1, periods: 1,
		})
	}
	return alarms
}

// reputationAlarm watches a rate that SES keeps for the whole account, and reports only now and then.
func reputationAlarm(name, rate string, threshold float64, meaning string) alarm {
	reported := awscloudwatch.NewMetric(&awscloudwatch.MetricProps{
		Namespace: jsii.String("AWS/SES"), MetricName: jsii.String("Reputation." + rate),
		Statistic: jsii.String("Maximum"), Period: duration(time.Hour),
	})
	return alarm{name: name, meaning: meaning, metric: reported, threshold: threshold, periods: 1, missing: awscloudwatch.TreatMissingData_IGNORE}
}

func over(period time.Duration, m awscloudwatch.Metric) awscloudwatch.Metric {
	return m.With(&awscloudwatch.MetricOptions{Period: duration(period)})
}

func addAlarms(stack awscdk.Stack, d deployment) []interfacesawscloudwatch.IAlarmRef {
	scope := constructs.NewConstruct(stack, jsii.String("Alarms"))
	topic := newAlarmTopic(scope, d.config)
	output(stack, "AlarmTopic", *topic.TopicArn())
	if d.ClamdAddress == "" {
		reportPlanTrouble(stack, d.config, topic)
	}

	var created []interfacesawscloudwatch.IAlarmRef
	for _, a := range d.alarms() {
		props := &awscloudwatch.AlarmProps{
			AlarmName:          d.named(a.name),
			AlarmDescription:   jsii.String(a.meaning + " The remedy is in docs/operations.md."),
			Metric:             a.metric,
			Threshold:          &a.threshold,
			EvaluationPeriods:  jsii.Number(a.periods),
			ComparisonOperator: awscloudwatch.ComparisonOperator_GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
			TreatMissingData:   cmp.Or(a.missing, awscloudwatch.TreatMissingData_NOT_BREACHING),
		}
		if a.below {
			props.ComparisonOperator = awscloudwatch.ComparisonOperator_LESS_THAN_THRESHOLD
		}
		watched := awscloudwatch.NewAlarm(scope, &a.name, props)
		watched.AddAlarmAction(awscloudwatchactions.NewSnsAction(topic))
		created = append(created, watched)
	}
	return created
}

func newAlarmTopic(scope constructs.Construct, c config) awssns.Topic {
	topic := awssns.NewTopic(scope, jsii.String("Topic"), &awssns.TopicProps{TopicName: c.named("alarms"), EnforceSSL: jsii.Bool(true)})
	// The policy that enforces TLS replaces the default one, which is what would have admitted CloudWatch.
	topic.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(jsii.String("cloudwatch.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"),
		Resources:  &[]*string{topic.TopicArn()},
		Conditions: &map[string]any{"ArnLike": map[string]any{"aws:SourceArn": arn("cloudwatch", "alarm:"+*c.named("*"))}},
	}))
	if address := bareAddress(c.AlarmEmail); address != "" {
		awssns.NewSubscription(scope, jsii.String("Email"), &awssns.SubscriptionProps{
			Topic: topic, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: &address,
		})
	}
	return topic
}

func (c config) ownMetric(m topology.Metric, statistic string) awscloudwatch.Metric {
	return metric(topology.MetricNamespace, m.Name, statistic, topology.MetricDimension, c.Name)
}

func (c config) gatewayMetric(name, statistic string) awscloudwatch.Metric {
	return metric("AWS/ApiGateway", name, statistic, "ApiName", c.Name)
}

func (c config) functionErrors(function, statistic string) awscloudwatch.Metric {
	return metric("AWS/Lambda", "Errors", statistic, "FunctionName", *c.named(function))
}

func (c config) queueMetric(queue, name string) awscloudwatch.Metric {
	return metric("AWS/SQS", name, "Maximum", "QueueName", *c.named(queue))
}

func metric(namespace, name, statistic, dimension, value string) awscloudwatch.Metric {
	return awscloudwatch.NewMetric(&awscloudwatch.MetricProps{
		Namespace: &namespace, MetricName: &name, Statistic: &statistic, Period: duration(metricPeriod),
		DimensionsMap: &map[string]*string{dimension: &value},
	})
}
