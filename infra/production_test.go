package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/images"
	"github.com/paraph/paraph/internal/topology"
)

func TestFunctionsThatNeedLibreOfficeOrFontsRunInTheirImage(t *testing.T) {
	for _, f := range topology.Functions() {
		function := deployed.function(t, f.Name)
		want := images.Fonts
		if f.Image {
			want = images.LibreOffice
			function.has(t, map[string]any{"EphemeralStorage/Size": conversionSpaceMB})
		} else if !f.NeedsFonts {
			function.has(t, map[string]any{"Runtime": "provided.al2023"})
			continue
		}
		function.has(t, map[string]any{"PackageType": "Image", "Runtime": nil})
		if function.Metadata["dockerfile"] != string(want) {
			t.Errorf("%s is built from the wrong Dockerfile", f.Name)
		}
	}
}

func TestSealedFilesAreLockedAndOnlyLeftoversExpire(t *testing.T) {
	const retention = "ObjectLockConfiguration/Rule/DefaultRetention"
	deployed.bucket(t, "archive").has(t, map[string]any{
		"ObjectLockEnabled": true, retention: map[string]any{"Mode": "GOVERNANCE", "Years": 10},
	})
	get(t, assembleEverything).bucket(t, "archive").has(t, map[string]any{retention: map[string]any{"Mode": "COMPLIANCE", "Years": 6}})

	var expiring []any
	for _, bucket := range deployed.all("S3::Bucket") {
		bucket.has(t, map[string]any{"LifecycleConfiguration/Rules/0/AbortIncompleteMultipartUpload/DaysAfterInitiation": 1})
		for _, rule := range list(bucket.at("LifecycleConfiguration/Rules")) {
			if at(rule, "ExpirationInDays") != nil {
				expiring = append(expiring, at(rule, "Prefix"))
			}
		}
	}
	if !slices.Equal(expiring, []any{"upload/", "convert/", "inspect/"}) {
		t.Errorf("objects expire under %v", expiring)
	}
}

func TestGuardDutyScansTheOriginalsUnlessClamdDoes(t *testing.T) {
	defaults := get(t, assembleDefaults)
	files := defaults.one(t, "S3::Bucket", "NotificationConfiguration/EventBridgeConfiguration/EventBridgeEnabled", true)
	defaults.one(t, "GuardDuty::MalwareProtectionPlan", "Actions/Tagging/Status", "ENABLED").has(t, map[string]any{
		"ProtectedResource/S3Bucket": map[string]any{"BucketName": files.ref(), "ObjectPrefixes": []string{"scan/"}},
	})
	if len(deployed.all("GuardDuty::MalwareProtectionPlan")) > 0 {
		t.Error("GuardDuty scans beside clamd")
	}
}

func TestOnlyTheScanFunctionJoinsClamdsNetwork(t *testing.T) {
	for _, f := range topology.Functions() {
		var want []string
		if f.Name == topology.Scan {
			want = everySetting().ClamdSubnets
		}
		get(t, assembleEverything).function(t, f.Name).has(t, map[string]any{"VpcConfig/SubnetIds": want})
	}
}

func TestByDefaultMailIsSentWithAConfigurationSetThatReportsBounces(t *testing.T) {
	defaults := get(t, assembleDefaults)
	name := defaults.one(t, "Lambda::Function", "FunctionName", "paraph-mail").at("Environment/Variables/PARAPH_MAIL_CONFIGURATION_SET")
	set := defaults.one(t, "SES::ConfigurationSet", "Name", name)
	defaults.one(t, "SES::ConfigurationSetEventDestination", "ConfigurationSetName", set.ref()).has(t, map[string]any{
		"EventDestination/MatchingEventTypes":                 []string{"bounce", "complaint"},
		"EventDestination/EventBridgeDestination/EventBusArn": "arn:aws:events:eu-central-1:000000000000:event-bus/default",
	})
}

func TestAnIdentityIsCreatedOnlyOnRequest(t *testing.T) {
	get(t, assembleEverything).one(t, "SES::EmailIdentity", "EmailIdentity", "example.com")
	if len(get(t, assembleDefaults).all("SES::EmailIdentity")) > 0 {
		t.Error("the defaults create an identity, which fails if it exists")
	}
}

func TestACustomDomainIsTheBaseURL(t *testing.T) {
	everything := get(t, assembleEverything)
	domain := everything.one(t, "ApiGateway::DomainName", "DomainName", "sign.example.com")
	everything.one(t, "ApiGateway::BasePathMapping", "DomainName", domain.ref()).has(t, map[string]any{"BasePath": nil})
	for _, function := range everything.all("Lambda::Function") {
		function.has(t, map[string]any{"Environment/Variables/PARAPH_BASE_URL": "https://sign.example.com"})
	}
}

func TestRetainedKeysAndTheSecretAreUsedAndNotMadeAnew(t *testing.T) {
	everything, c := get(t, assembleEverything), everySetting()
	everything.function(t, topology.Seal).has(t, map[string]any{"Environment/Variables/PARAPH_SECRET_ID": c.RetainedSecretARN})
	everything.one(t, "KMS::Alias", "AliasName", "alias/acme-seal-live").has(t, map[string]any{"TargetKeyId": c.RetainedLiveKeyARN})
	everything.one(t, "KMS::Alias", "AliasName", "alias/acme-seal-test").has(t, map[string]any{"TargetKeyId": c.RetainedTestKeyARN})
	if keys, secrets := len(everything.all("KMS::Key")), len(everything.all("SecretsManager::Secret")); keys != 2*len(c.AddedSealKeySpecs) || secrets > 0 {
		t.Errorf("%d keys and %d secrets are made anew", keys, secrets)
	}
}

func TestTheAccessLogHoldsNoLinkOrAddress(t *testing.T) {
	harmless := []string{"requestTime", "requestId", "httpMethod", "resourcePath", "status", "responseLatency", "responseLength", "error.responseType"}
	format := deployed.all("ApiGateway::Stage")[0].at("AccessLogSetting/Format").(string)
	for _, variable := range regexp.MustCompile(`\$[\w.]+`).FindAllString(format, -1) {
		if !slices.Contains(harmless, strings.TrimPrefix(variable, "$context.")) {
			t.Errorf("the access log holds %s", variable)
		}
	}
}

func TestEveryAlarmReachesTheOperatorAndIsOnTheDashboard(t *testing.T) {
	everything := get(t, assembleEverything)
	topic := everything.one(t, "SNS::Topic", "TopicName", "acme-alarms")
	everything.one(t, "SNS::Subscription", "Endpoint", "operations@example.com").has(t, map[string]any{"TopicArn": topic.ref()})
	everything.one(t, "SNS::TopicPolicy", "PolicyDocument/Statement/1/Principal/Service", "cloudwatch.amazonaws.com")
	dashboard := everything.all("CloudWatch::Dashboard")[0].at("DashboardBody").(string)

	ownStack := map[string]string{"Name": topology.MetricDimension, "Value": "acme"}
	alarms := map[string]map[string]any{
		"server-errors":      {"MetricName": "5XXError", "Dimensions/0/Value": everything.all("ApiGateway::RestApi")[0].at("Name")},
		"overdue-work":       {"MetricName": topology.OverdueAge.Name, "Dimensions/0": ownStack, "TreatMissingData": "notBreaching"},
		"silent-sweeper":     {"MetricName": "Errors", "Statistic": "Minimum", "Dimensions/0/Value": "acme-sweep", "TreatMissingData": "breaching"},
		"dead-letters":       {"MetricName": topology.DeadLetterCount.Name, "Dimensions/0": ownStack, "Period": 1200},
		"failing-seals":      {"MetricName": topology.SealFailures.Name, "Dimensions/0": ownStack, "TreatMissingData": "notBreaching"},
		"failing-mail":       {"MetricName": topology.MailFailures.Name, "Dimensions/0": ownStack, "Threshold": 3, "Period": 900},
		"failing-scans":      {"MetricName": topology.ScanFailures.Name, "Dimensions/0": ownStack, "Threshold": 3, "Period": 1200},
		"certificate-expiry": {"MetricName": topology.CertificateDaysLeft.Name, "ComparisonOperator": "LessThanThreshold", "TreatMissingData": "notBreaching"},
	}
	if queues := len(queueFunctions()); 2*queues > 20 {
		t.Errorf("in the 20 minutes of its alarm, the sweeper does not look at each of %d queues twice", queues)
	}
	for name, want := range alarms {
		alarm := everything.one(t, "CloudWatch::Alarm", "AlarmName", "acme-"+name)
		want["AlarmActions"] = []string{topic.ref()}
		alarm.has(t, want)
		if !strings.Contains(dashboard, alarm.arn()) {
			t.Errorf("the dashboard does not show %s", name)
		}
	}
	for _, m := range topology.Metrics() {
		if !strings.Contains(dashboard, `"`+m.Name+`"`) {
			t.Errorf("the dashboard does not show %s", m.Name)
		}
	}
}

// bench/idle.go prices these.
func TestADefaultDeploymentHasWhatTheIdleMonthCounts(t *testing.T) {
	for resourceType, want := range map[string]int{"KMS::Key": 2, "SecretsManager::Secret": 1, "CloudWatch::Alarm": 11, "CloudWatch::Dashboard": 0} {
		if got := len(get(t, assembleDefaults).all(resourceType)); got != want {
			t.Errorf("there are %d of %s, want %d", got, resourceType, want)
		}
	}
}

func TestSESAndGuardDutyAreWatchedWhereTheyAreUsed(t *testing.T) {
	defaults := get(t, assembleDefaults)
	topic := defaults.all("SNS::Topic")[0]
	rule := defaults.one(t, "Events::Rule", "Targets/0/Arn", topic.ref())
	rule.has(t, map[string]any{
		"EventPattern/detail/resourceStatus":               []string{"WARNING", "ERROR"},
		"EventPattern/detail/s3BucketDetails/bucketName/0": "paraph-files-000000000000-eu-central-1",
	})
	if got := defaults.permissions(t, rule.at("Targets/0/RoleArn"))["sns:Publish"]; !slices.Equal(got, []string{topic.ref()}) {
		t.Errorf("the rule may publish to %v", got)
	}
	for name, want := range map[string]map[string]any{
		"bounce-rate":    {"MetricName": "Reputation.BounceRate", "Dimensions": nil, "Threshold": 0.04},
		"complaint-rate": {"MetricName": "Reputation.ComplaintRate", "Dimensions": nil, "Threshold": 0.0008},
		"malware-plan":   {"MetricName": "TriggeredRules", "Dimensions/0/Value": rule.at("Name")},
	} {
		want["AlarmActions"] = []string{topic.ref()}
		defaults.one(t, "CloudWatch::Alarm", "AlarmName", "paraph-"+name).has(t, want)
		if strings.Contains(string(deployed.stacks["workers"].text), name) {
			t.Errorf("a stack with SMTP and clamd has the alarm %s", name)
		}
	}
}

func TestEveryFunctionThatLambdaWouldDeactivateIsCalledDaily(t *testing.T) {
	everything := get(t, assembleEverything)
	for _, f := range topology.Functions() {
		function := everything.function(t, f.Name)
		if function.at("PackageType") != "Image" && function.at("VpcConfig") == nil {
			continue
		}
		target := function.arn()
		if len(f.Routes) > 0 {
			target = "arn:aws:lambda:eu-central-1:000000000000:function:acme-" + f.Name
		}
		rule := everything.one(t, "Events::Rule", "Targets/0/Arn", target)
		rule.has(t, map[string]any{"ScheduleExpression": "rate(1 day)", "Targets/0/Input": f.IdleEvent()})
		everything.one(t, "Lambda::Permission", "SourceArn", rule.arn()).has(t, map[string]any{"FunctionName": target})
	}
}

func TestTheLoggingRoleIsAddedOnlyWhereThereIsNoneAndThenStays(t *testing.T) {
	if len(deployed.all("ApiGateway::Account")) > 0 {
		t.Error("the region's role is replaced")
	}
	first := get(t, assembleDefaults)
	account := first.all("ApiGateway::Account")[0]
	role := first.one(t, "IAM::Role", "AssumeRolePolicyDocument/Statement/0/Principal/Service", "apigateway.amazonaws.com")
	account.has(t, map[string]any{"CloudWatchRoleArn": role.arn()})
	if account.DeletionPolicy != "Retain" || role.DeletionPolicy != "Retain" {
		t.Error("the next deployment would remove the role")
	}
	if !slices.Contains(first.all("ApiGateway::Stage")[0].DependsOn, account.id) {
		t.Error("the stage can be created before the role is set")
	}
}
