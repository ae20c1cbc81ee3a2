package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

// functionBuilder adds the topology's functions to one stack.
type functionBuilder struct {
	deployment
	stack   awscdk.Stack
	data    *dataStack
	baseURL string
}

func (b functionBuilder) add(f topology.Function) (awslambda.Function, error) {
	folder := filepath.Join(b.programs, string(f.Program))
	if _, err := os.Stat(filepath.Join(folder, "bootstrap")); err != nil {
		return nil, fmt.Errorf("the program of %s is not built, run `make build`: %w", f.Name, err)
	}
	environment, err := b.environment(f)
	if err != nil {
		return nil, fmt.Errorf("settings of %s: %w", f.Name, err)
	}
	statements, err := b.statements(f)
	if err != nil {
		return nil, fmt.Errorf("grants of %s: %w", f.Name, err)
	}

	scope := constructs.NewConstruct(b.stack, &f.Name)
	logs := newLogGroup(scope, "/aws/lambda/"+*b.named(f.Name))
	statements = append(statements, allow([]string{"logs:CreateLogStream", "logs:PutLogEvents"}, logs.LogGroupArn()))

	function, err := newFunction(scope, f, folder, &awslambda.FunctionProps{
		FunctionName: b.named(f.Name),
		Architecture: awslambda.Architecture_ARM_64(),
		MemorySize:   jsii.Number(f.MemoryMB),
		Timeout:      duration(f.Timeout),
		Environment:  &environment,
		LogGroup:     logs,
		Role:         newRole(scope, "lambda.amazonaws.com", statements),
	})
	if err == nil && b.joinsVPC(f) {
		b.attachToVPC(function)
		cdknag.NagSuppressions_AddResourceSuppressions(function.Role(), suppressions(networkException), nil)
	}
	return function, err
}

func newLogGroup(scope constructs.Construct, name string) awslogs.LogGroup {
	return awslogs.NewLogGroup(scope, jsii.String("Logs"), &awslogs.LogGroupProps{
		LogGroupName:  &name,
		Retention:     awslogs.RetentionDays_THREE_MONTHS,
		RemovalPolicy: awscdk.RemovalPolicy_DESTROY,
	})
}

// environment goes through the functions' own parser, which fills in the defaults
// and refuses what would stop a function from starting.
func (b functionBuilder) environment(f topology.Function) (map[string]*string, error) {
	complete, err := settings.Parse(settings.Settings{
		Function:         f.Name,
		Stack:            b.Name,
		BaseURL:          b.baseURL,
		Prefix:           b.Prefix,
		Language:         b.Language,
		Table:            *b.data.table.TableName(),
		FilesBucket:      *b.data.files.BucketName(),
		ArchiveBucket:    *b.data.archive.BucketName(),
		Bus:              *b.data.bus.EventBusName(),
		StateMachineARN:  *b.stateMachineARN(),
		QueueURLPrefix:   b.queueURLPrefix(),
		SecretID:         *b.data.secret.SecretArn(),
		LiveKeyID:        b.data.liveKeys.newestARN(),
		TestKeyID:        b.data.testKeys.newestARN(),
		SealSecretPrefix: b.sealSecretPrefix(),
		TimestampURL:     b.TimestampURL,
		SealLevel:        b.SealLevel,
		MailFrom:         b.MailFrom,
		ClamdAddress:     b.ClamdAddress,

		BrandName:            b.BrandName,
		BrandColor:           b.BrandColor,
		EmbedOrigins:         b.embedOrigins(),
		MailConfigurationSet: b.configurationSet(),
		MailAttachments:      b.mailAttachments(),
		MailRate:             b.mailRate(),
		SMTPURL:              b.SMTPURL,
		SMTPSecretID:         b.SMTPSecretARN,

		OIDCIssuer:   b.OIDCIssuer,
		OIDCClientID: b.OIDCClientID,
		OIDCSecretID: b.OIDCSecretARN,
		OIDCRequired: b.OIDCRequired,
	}.Environment())
	if err != nil {
		return nil, err
	}
	environment := map[string]*string{}
	for name, value := range f.GoEnvironment() {
		environment[name] = &value
	}
	for name, value := range complete.Environment() {
		environment[name] = &value
	}
	return environment, nil
}

// newRole keeps the policy inside the role: it is in force as soon as the role is, and costs no resource.
func newRole(scope constructs.Construct, service string, statements []awsiam.PolicyStatement) awsiam.Role {
	return awsiam.NewRole(scope, jsii.String("Role"), &awsiam.RoleProps{
		AssumedBy: awsiam.NewServicePrincipal(&service, nil),
		InlinePolicies: &map[string]awsiam.PolicyDocument{
			"grants": awsiam.NewPolicyDocument(&awsiam.PolicyDocumentProps{Statements: &statements}),
		},
	})
}
