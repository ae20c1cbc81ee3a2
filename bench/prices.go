package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// charge is a line on an AWS bill.
type charge string

const (
	gatewayRequests  charge = "API Gateway requests"
	tableWrites      charge = "DynamoDB write units"
	indexWrites      charge = "DynamoDB write units, indexes"
	tableReads       charge = "DynamoDB read units"
	tableStorage     charge = "DynamoDB GB-months, with backup"
	lambdaRequests   charge = "Lambda invocations"
	lambdaTime       charge = "Lambda GB-seconds"
	stateTransitions charge = "Step Functions transitions"
	queueRequests    charge = "SQS requests"
	busEvents        charge = "EventBridge events"
	objectWrites     charge = "S3 PUT, COPY and LIST"
	objectReads      charge = "S3 GET and HEAD"
	objectStorage    charge = "S3 GB-months"
	scannedObjects   charge = "GuardDuty objects"
	scannedData      charge = "GuardDuty GB"
	sentMails        charge = "SES mails"
	mailData         charge = "SES GB"
	keyRequests      charge = "KMS requests"
	secretRequests   charge = "Secrets Manager requests"
	logData          charge = "CloudWatch log GB"
	transferOut      charge = "Data transfer GB"
	keyMonths        charge = "KMS keys"
	secretMonths     charge = "Secrets"
	alarmMonths      charge = "CloudWatch alarms"
	imageStorage     charge = "ECR GB-months"
)

const (
	million  = 1e6
	gigabyte = 1 << 30
)

// prices holds USD for one unit: list prices in us-east-1, first tier, on arm64, with no free allowance.
var prices = map[charge]float64{
	gatewayRequests:  3.50 / million,
	tableWrites:      0.625 / million,
	indexWrites:      0.625 / million,
	tableReads:       0.125 / million,
	tableStorage:     0.25 + 0.20,
	lambdaRequests:   0.20 / million,
	lambdaTime:       0.0000133334,
	stateTransitions: 0.025 / 1000,
	queueRequests:    0.40 / million,
	busEvents:        1.00 / million,
	objectWrites:     0.005 / 1000,
	objectReads:      0.0004 / 1000,
	objectStorage:    0.023,
	scannedObjects:   0.215 / 1000,
	scannedData:      0.09,
	sentMails:        0.10 / 1000,
	mailData:         0.12,
	keyRequests:      0.15 / 10000, // any asymmetric key but RSA-2048
	secretRequests:   0.05 / 10000,
	logData:          0.50 + 0.03,
	transferOut:      0.09,
	keyMonths:        1.00,
	secretMonths:     0.40,
	alarmMonths:      0.10,
	imageStorage:     0.10,
}

// bill holds how many units of each charge were used.
type bill map[charge]float64

func (b bill) total() (usd float64) {
	for c, units := range b {
		usd += units * prices[c]
	}
	return usd
}

func (b bill) print(w io.Writer, title string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	text := fmt.Appendf(nil, "\n%s\tunits\tUSD\n", title)
	for _, c := range slices.Sorted(maps.Keys(b)) {
		text = fmt.Appendf(text, "%s\t%.4g\t%.6f\n", c, b[c], b[c]*prices[c])
	}
	if _, err := table.Write(fmt.Appendf(text, "Total\t\t%.6f\n\n", b.total())); err != nil {
		return err
	}
	return table.Flush()
}
