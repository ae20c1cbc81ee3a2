package main

import (
	"slices"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

// newWorkerStack creates the functions that have no route, what starts and serves them, and the monitoring.
func newWorkerStack(app awscdk.App, d deployment, data *dataStack, api *apiStack) error {
	stack := newStack(app, d.config, "workers", "background functions, state machine, mail, malware scanning and alarms")
	accept(stack, slices.Concat(functionExceptions, workerExceptions)...)
	builder := functionBuilder{deployment: d, stack: stack, data: data, baseURL: api.baseURL}
	// The daily calls name the API's functions, which must exist by then.
	stack.AddStackDependency(api.stack, nil)
	arns := map[string]*string{}
	for _, f := range d.functions {
		if len(f.Routes) > 0 {
			if d.canBeDeactivated(f) {
				keepActive(stack, f, arn("lambda", "function:"+*d.named(f.Name)))
			}
			continue
		}
		function, err := builder.add(f)
		if err != nil {
			return err
		}
		arns[f.Name] = function.FunctionArn()
		if d.canBeDeactivated(f) {
			keepActive(stack, f, function.FunctionArn())
		}
		if f.Queue != nil {
			function.AddEventSourceMapping(jsii.String("Queue"), &awslambda.EventSourceMappingOptions{
				EventSourceArn:          data.queues[f.Name].QueueArn(),
				BatchSize:               jsii.Number(f.Queue.BatchSize),
				MaxConcurrency:          d.scaled(f.Queue.MaxConcurrency),
				ReportBatchItemFailures: jsii.Bool(true),
			})
		}
		if f.Schedule > 0 {
			schedule(function, f.Schedule)
		}
	}
	addStateMachine(stack, d.config, arns)
	if d.ClamdAddress == "" {
		addMalwareProtection(stack, data)
	}
	if d.ownsConfigurationSet() {
		addConfigurationSet(stack, d.config)
	}
	if d.MailIdentity != "" {
		addMailIdentity(stack, d.config)
	}
	alarms := addAlarms(stack, d)
	if d.CloudWatchDashboard {
		addDashboard(stack, d, alarms)
	}
	return nil
}

func schedule(function awslambda.Function, every time.Duration) {
	rule := awsevents.NewCfnRule(function, jsii.String("Schedule"), &awsevents.CfnRuleProps{
		ScheduleExpression: awsevents.Schedule_Rate(duration(every)).ExpressionString(),
		Targets:            &[]any{&awsevents.CfnRule_TargetProperty{Id: jsii.String("function"), Arn: function.FunctionArn()}},
	})
	function.AddPermission(jsii.String("Scheduled"), &awslambda.Permission{
		Principal: awsiam.NewServicePrincipal(jsii.String("events.amazonaws.com"), nil),
		SourceArn: rule.AttrArn(),
	})
	// The next run is the retry. Otherwise the runs missed in an outage would all arrive at its end.
	function.ConfigureAsyncInvoke(&awslambda.EventInvokeConfigOptions{
		RetryAttempts: jsii.Number(0),
		MaxEventAge:   duration(time.Minute),
	})
}

func addStateMachine(stack awscdk.Stack, c config, arns map[string]*string) {
	var invoked []*string
	for _, name := range topology.StateMachineFunctions() {
		invoked = append(invoked, arns[name])
	}
	definition := topology.StateMachineDefinition(func(name string) string { return *arns[name] })

	scope := constructs.NewConstruct(stack, jsii.String("StateMachine"))
	awsstepfunctions.NewStateMachine(scope, jsii.String("Signing"), &awsstepfunctions.StateMachineProps{
		StateMachineName: c.named(stateMachineName),
		DefinitionBody:   awsstepfunctions.DefinitionBody_FromString(&definition),
		Role: newRole(scope, "states.amazonaws.com", []awsiam.PolicyStatement{
			allow([]string{"lambda:InvokeFunction"}, invoked...),
		}),
	})
}
