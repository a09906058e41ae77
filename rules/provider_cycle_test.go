package rules_test

import "testing"

func TestACommentInANestedJSONBlockClosesNoLoop(t *testing.T) {
	role := func(key string) string {
		return "-- main.tf.json --\n" + `{"provider": {"aws": {"assume_role": [{"` + key + `": "${aws_iam_role.a.arn}"}]}}, "resource": {"aws_iam_role": {"a": {}}}}`
	}
	play(t, "tfwire_provider_cycle", []scenario{
		{name: "comment", files: role("//")},
		{name: "argument", files: role("role_arn"), want: "depends on itself"},
	})
}
