package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

var readsOwnQueue = []string{
	"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:ChangeMessageVisibility", "sqs:GetQueueAttributes",
}

// statements turns a function's grants into IAM statements, one each.
func (b functionBuilder) statements(f topology.Function) ([]awsiam.PolicyStatement, error) {
	var statements []awsiam.PolicyStatement
	for _, grant := range f.Grants {
		if grant.Resource == topology.SMTPSecret && b.SMTPSecretARN == "" || grant.Resource == topology.OIDCSecret && b.OIDCSecretARN == "" {
			continue
		}
		resources, err := b.resources(grant)
		if err != nil {
			return nil, err
		}
		statement := allow(grant.Actions, resources...)
		if grant.Resource == topology.MailIdentity {
			statement.AddCondition(jsii.String("StringEquals"), map[string]any{"ses:FromAddress": b.senderAddress()})
		}
		statements = append(statements, statement)
	}
	if f.Queue != nil {
		statements = append(statements, allow(readsOwnQueue, b.data.queues[f.Name].QueueArn()))
	}
	if b.joinsVPC(f) {
		statements = append(statements, networkStatements()...)
	}
	return statements, nil
}

func (b functionBuilder) resources(grant topology.Grant) ([]*string, error) {
	switch grant.Resource {
	case topology.Table:
		return b.data.tableARNs(), nil
	case topology.FilesBucket:
		return []*string{b.data.files.BucketArn()}, nil
	case topology.FileObjects:
		return b.data.fileARNs(grant.Names), nil
	case topology.ArchiveBucket:
		return []*string{b.data.archive.BucketArn()}, nil
	case topology.SealedObjects:
		return []*string{b.data.archive.ArnForObjects(jsii.String(topology.SealedPrefix + "*"))}, nil
	case topology.Bus:
		return []*string{b.data.bus.EventBusArn()}, nil
	case topology.Queues:
		return b.data.queueARNs(grant.Names)
	case topology.DeadLetters:
		return b.data.deadLetterARNs(), nil
	case topology.StateMachine:
		return []*string{b.stateMachineARN()}, nil
	case topology.Executions:
		return []*string{b.executionsARN()}, nil
	case topology.Secret:
		return []*string{b.data.secret.SecretArn()}, nil
	case topology.SealKeys:
		return b.data.sealKeyARNs(), nil
	case topology.SealSecrets:
		return []*string{arn("secretsmanager", "secret:"+b.sealSecretPrefix()+"*")}, nil
	case topology.MailIdentity:
		// The verified identity can be the address or any domain above it, and the SES sandbox
		// also checks the recipient's. A condition on the sender is what narrows this grant.
		resources := []*string{arn("ses", "identity/*")}
		if set := b.configurationSet(); set != "" {
			resources = append(resources, arn("ses", "configuration-set/"+set))
		}
		return resources, nil
	case topology.SMTPSecret:
		return []*string{&b.SMTPSecretARN}, nil
	case topology.OIDCSecret:
		return []*string{&b.OIDCSecretARN}, nil
	default:
		return nil, fmt.Errorf("no ARN is known for the resource %q", grant.Resource)
	}
}

func (data *dataStack) tableARNs() []*string {
	table := data.table.TableArn()
	arns := []*string{table}
	for _, index := range topology.Indexes() {
		arns = append(arns, jsii.String(*table+"/index/"+index.Name))
	}
	return arns
}

func (data *dataStack) fileARNs(prefixes []string) []*string {
	var arns []*string
	for _, prefix := range prefixes {
		arns = append(arns, data.files.ArnForObjects(jsii.String(prefix+"*")))
	}
	return arns
}

func (data *dataStack) queueARNs(functions []string) ([]*string, error) {
	var arns []*string
	for _, function := range functions {
		queue, ok := data.queues[function]
		if !ok {
			return nil, fmt.Errorf("the function %q has no queue", function)
		}
		arns = append(arns, queue.QueueArn())
	}
	return arns, nil
}

func (data *dataStack) deadLetterARNs() []*string {
	var arns []*string
	for _, function := range slices.Sorted(maps.Keys(data.queues)) {
		arns = append(arns, data.queues[function].DeadLetterQueue().Queue.QueueArn())
	}
	return arns
}

func allow(actions []string, resources ...*string) awsiam.PolicyStatement {
	return awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Actions: jsii.Strings(actions...), Resources: &resources})
}
