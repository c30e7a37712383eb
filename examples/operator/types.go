package main

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var groupVersion = schema.GroupVersion{Group: "dns.example.com", Version: "v1"}

// VanityName asks for a name of a load balancer in a private zone. Its schema is in crd.yaml.
type VanityName struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Host         string `json:"host"`
		LoadBalancer string `json:"loadBalancer"`
		Zone         string `json:"zone"`
		Network      string `json:"network"`
	} `json:"spec"`
	Status struct {
		ZoneID     string             `json:"zoneID,omitempty"`
		Records    []string           `json:"records,omitempty"`
		Conditions []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

type VanityNameList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []VanityName `json:"items"`
}

// In a larger project, controller-gen writes these two methods.

func (in *VanityName) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Records = slices.Clone(in.Status.Records)
	out.Status.Conditions = slices.Clone(in.Status.Conditions)
	return &out
}

func (in *VanityNameList) DeepCopyObject() runtime.Object {
	out := &VanityNameList{TypeMeta: in.TypeMeta, ListMeta: *in.ListMeta.DeepCopy()}
	for i := range in.Items {
		out.Items = append(out.Items, *in.Items[i].DeepCopyObject().(*VanityName))
	}
	return out
}
