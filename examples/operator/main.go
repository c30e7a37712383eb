// An operator that gives a load balancer a name, in a private zone that it creates and cleans up.
//
//	kubectl apply -f crd.yaml
//	go run . -provider route53
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"strings"
	"time"

	"clouddns"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

const finalizer = "dns.example.com/records"

type reconciler struct {
	client.Client
	dns *clouddns.Sync
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object, source := &VanityName{}, "vanityname/"+request.String()
	if err := r.Get(ctx, request.NamespacedName, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !object.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, source, object)
	}
	if controllerutil.AddFinalizer(object, finalizer) {
		if err := r.Update(ctx, object); err != nil {
			return ctrl.Result{}, err
		}
	}
	ready, retry := r.publish(ctx, source, object)
	ready.Type, ready.ObservedGeneration = "Ready", object.Generation
	meta.SetStatusCondition(&object.Status.Conditions, ready)
	if err := errors.Join(retry, r.Status().Update(ctx, object)); err != nil {
		return ctrl.Result{}, err
	}
	// The load balancer may be replaced, or someone may correct a permission.
	return ctrl.Result{RequeueAfter: 5 * time.Minute}, nil
}

func notReady(reason, message string) metav1.Condition {
	reason = strings.ReplaceAll(reason, "-", "_")
	return metav1.Condition{Status: metav1.ConditionFalse, Reason: reason, Message: message}
}

// publish returns an error only if a retry can help.
func (r *reconciler) publish(ctx context.Context, source string, object *VanityName) (metav1.Condition, error) {
	report, err := r.apply(ctx, source, object)
	if err != nil {
		return notReady("SyncFailed", err.Error()), err
	}
	defer report.Close()
	for problem := range report.Problems() {
		if problem.Retryable {
			return notReady(problem.Code, problem.Message), errors.New(problem.Message)
		} else if problem.Severity == clouddns.SeverityError {
			return notReady(problem.Code, problem.Message), nil
		}
	}
	object.Status.Records = nil
	for verdict := range report.Verdicts() {
		for _, placement := range verdict.Placements {
			if placement.Zone.Name == object.Spec.Zone {
				object.Status.ZoneID = placement.Zone.ID
			}
			for _, record := range placement.Records {
				line := fmt.Sprint(record.Name, " ", record.Type, " ", strings.Join(record.Targets, " "))
				object.Status.Records = append(object.Status.Records, line)
			}
		}
	}
	return metav1.Condition{Status: metav1.ConditionTrue, Reason: "Published"}, nil
}

func (r *reconciler) apply(ctx context.Context, source string, object *VanityName) (*clouddns.Plan, error) {
	wanted, err := clouddns.NewEndpoints()
	if err != nil {
		return nil, err
	}
	defer wanted.Close()
	spec := object.Spec
	zone := &clouddns.EndpointsDeclareZoneOptions{Private: true, Network: []string{spec.Network}}
	private := &clouddns.EndpointsAddOptions{Visibility: "private"}
	if err := errors.Join(wanted.DeclareZone(spec.Zone, zone),
		wanted.Add(spec.Host, []string{spec.LoadBalancer}, private)); err != nil {
		return nil, err
	}
	return r.dns.ApplySource(ctx, source, wanted)
}

func (r *reconciler) finalize(ctx context.Context, source string, object *VanityName) error {
	// Another replica may have written the record, so do not trust what is cached.
	report, err := r.dns.ApplySource(clouddns.WithFresh(ctx), source, nil)
	if err != nil {
		return err
	}
	defer report.Close()
	for problem := range report.Problems() {
		if problem.Severity == clouddns.SeverityError || problem.Code == "held" {
			return errors.New(problem.Message)
		}
	}
	// A zone that still has records, or that someone else created, is refused and stays.
	err = r.dns.DeleteZone(ctx, cmp.Or(object.Status.ZoneID, object.Spec.Zone))
	if err != nil && !errors.Is(err, clouddns.ErrRejected) {
		return err
	}
	controllerutil.RemoveFinalizer(object, finalizer)
	return r.Update(ctx, object)
}

func run(spec string) error {
	provider, err := clouddns.OpenProvider(spec)
	if err != nil {
		return err
	}
	defer provider.Close()
	dns, err := clouddns.NewSync(provider, "vanity-operator", nil)
	if err != nil {
		return err
	}
	defer dns.Close()

	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(groupVersion, &VanityName{}, &VanityNameList{})
	metav1.AddToGroupVersion(scheme, groupVersion)
	options := ctrl.Options{Scheme: scheme, Metrics: server.Options{BindAddress: "0"}}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err != nil {
		return err
	}
	err = ctrl.NewControllerManagedBy(manager).For(&VanityName{}).
		WithEventFilter(predicate.GenerationChangedPredicate{}).
		Complete(&reconciler{manager.GetClient(), dns})
	if err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}

func main() {
	spec := flag.String("provider", "route53", "where the zones are")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(*spec); err != nil {
		log.Fatal(err)
	}
}
