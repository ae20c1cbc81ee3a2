package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

// A CloudWatch dashboard is 24 units wide.
const (
	rowWidth   = 24
	graphWidth = rowWidth / 3
)

// addDashboard shows the alarms, then a row each for requests, documents and background work.
func addDashboard(stack awscdk.Stack, d deployment, alarms []interfacesawscloudwatch.IAlarmRef) {
	var waiting, dead, crashes []awscloudwatch.IMetric
	for _, queue := range topology.QueueNames() {
		waiting = append(waiting, d.queueMetric(queue, "ApproximateAgeOfOldestMessage"))
		dead = append(dead, d.queueMetric(queue+topology.DeadLetterSuffix, "ApproximateNumberOfMessagesVisible"))
	}
	for _, f := range d.functions {
		if len(f.Routes) == 0 {
			crashes = append(crashes, d.functionErrors(f.Name, "Sum"))
		}
	}
	status := awscloudwatch.NewAlarmStatusWidget(&awscloudwatch.AlarmStatusWidgetProps{
		Title: jsii.String("Alarms"), Alarms: &alarms, Width: jsii.Number(rowWidth),
	})
	awscloudwatch.NewDashboard(stack, jsii.String("Overview"), &awscloudwatch.DashboardProps{
		// Dashboards are global, and one name can be deployed in several regions.
		DashboardName: d.named(*awscdk.Aws_REGION()),
		Widgets: &[]*[]awscloudwatch.IWidget{
			{status},
			{
				graph("Requests", d.gatewayMetric("Count", "SampleCount"), d.gatewayMetric("4XXError", "Sum")),
				graph("Server errors", d.gatewayMetric("5XXError", "Sum")),
				graph("Latency, median and 99th percentile", d.gatewayMetric("Latency", "p50"), d.gatewayMetric("Latency", "p99")),
			},
			{
				graph("Seals",
					d.ownMetric(topology.DocumentsCompleted, "Sum"), d.ownMetric(topology.SealFailures, "Sum"), d.ownMetric(topology.EvidenceDisagreements, "Sum")),
				graph("Failed mail, webhooks and scans",
					d.ownMetric(topology.MailFailures, "Sum"), d.ownMetric(topology.WebhookFailures, "Sum"), d.ownMetric(topology.ScanFailures, "Sum")),
				graph("Days left on the live certificate, if under 60", d.ownMetric(topology.CertificateDaysLeft, "Minimum")),
			},
			{
				graph("Longest wait, in seconds", append(waiting, d.ownMetric(topology.OverdueAge, "Maximum"))...),
				graph("Dead letters", append(dead, d.ownMetric(topology.DeadLetterCount, "Maximum"))...),
				graph("Errors of background functions", crashes...),
			},
		},
	})
}

func graph(title string, metrics ...awscloudwatch.IMetric) awscloudwatch.IWidget {
	return awscloudwatch.NewGraphWidget(&awscloudwatch.GraphWidgetProps{
		Title: &title, Left: &metrics, Width: jsii.Number(graphWidth),
		LeftYAxis: &awscloudwatch.YAxisProps{Min: jsii.Number(0)},
	})
}
