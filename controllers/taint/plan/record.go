package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// recordVersion changes when the format gains more than an optional field.
const recordVersion = 1

// These errors say why a node's record cannot be read.
var (
	ErrDamagedRecord = errors.New("annotation " + v1alpha1.TaintsAnnotation + " is damaged")
	ErrNewerRecord   = errors.New("annotation " + v1alpha1.TaintsAnnotation + " was written by a newer Shipkeeper")
)

// Record says which of a node's taints belong to which policies. It is stored in an annotation on the node.
type Record []Claim

// Claim lists the taints that one policy owns on a node.
type Claim struct {
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid"`
	// Generation is the policy's generation when the claim last changed. A replica that
	// knows only an older one leaves the claim alone.
	Generation     int64                   `json:"generation"`
	DeletionPolicy v1alpha1.DeletionPolicy `json:"deletionPolicy"`
	Taints         []v1alpha1.Taint        `json:"taints,omitempty"`
	// Causes lists the conditions that have matched since the taints were added, for a policy with several triggers.
	// The taints stay while the node does not report one of them.
	Causes []string `json:"causes,omitempty"`
	// GatePassed is true once a Startup policy has let the node through. The policy never taints the node again.
	GatePassed bool `json:"gatePassed,omitempty"`
	// Retest is set once a podsFailing trigger has tainted the node.
	Retest *Retest `json:"retest,omitempty"`
}

type encodedRecord struct {
	Version  int    `json:"version"`
	Policies Record `json:"policies"`
}

// ReadRecord returns a node's record, which is empty if the node has none.
// An error is ErrDamagedRecord or ErrNewerRecord.
func ReadRecord(node metav1.Object) (Record, error) {
	text, found := node.GetAnnotations()[v1alpha1.TaintsAnnotation]
	if !found {
		return nil, nil
	}
	return parseRecord(text)
}

// HasRecord tells whether a node has a record, readable or not.
func HasRecord(node *corev1.Node) bool {
	return metav1.HasAnnotation(node.ObjectMeta, v1alpha1.TaintsAnnotation)
}

func parseRecord(text string) (Record, error) {
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal([]byte(text), &header); err != nil {
		return nil, damaged(err)
	}
	if header.Version > recordVersion {
		return nil, fmt.Errorf("%w (format %d; this one reads %d)", ErrNewerRecord, header.Version, recordVersion)
	}
	var encoded encodedRecord
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&encoded); err != nil {
		return nil, damaged(err)
	}
	if encoded.Version != recordVersion || encoded.Policies == nil {
		return nil, damaged(errors.New("it lacks a version or a list of policies"))
	}
	seen := map[types.UID]bool{}
	for _, claim := range encoded.Policies {
		if err := claim.validate(); err != nil {
			return nil, damaged(err)
		}
		if seen[claim.UID] {
			return nil, damaged(fmt.Errorf("policy %s is listed twice", claim.Policy()))
		}
		seen[claim.UID] = true
		slices.SortFunc(claim.Taints, func(a, b v1alpha1.Taint) int { return idOf(a).compare(idOf(b)) })
	}
	encoded.Policies.sortByPolicy()
	return encoded.Policies, nil
}

// damaged shortens the cause, because it may quote the whole annotation.
func damaged(cause error) error {
	return fmt.Errorf("%w (%.200s)", ErrDamagedRecord, cause.Error())
}

// Policy is the namespace and name of the claim's policy.
func (c Claim) Policy() types.NamespacedName {
	return types.NamespacedName{Namespace: c.Namespace, Name: c.Name}
}

func (c Claim) validate() error {
	if len(validation.IsDNS1123Label(c.Namespace)) > 0 || len(validation.IsDNS1123Subdomain(c.Name)) > 0 || c.UID == "" {
		return errors.New("an entry does not name a policy")
	}
	if c.DeletionPolicy != v1alpha1.DeletionPolicyRemove && c.DeletionPolicy != v1alpha1.DeletionPolicyKeep {
		return fmt.Errorf("policy %s has the deletion policy %q", c.Policy(), c.DeletionPolicy)
	}
	return validateTaints(c.Taints)
}

// equivalent ignores the generation, so that an edit of a policy rewrites only the nodes that it affects.
func (c Claim) equivalent(other Claim) bool {
	return c.UID == other.UID && c.DeletionPolicy == other.DeletionPolicy && c.Retest.equal(other.Retest) &&
		c.GatePassed == other.GatePassed && slices.Equal(c.Taints, other.Taints) && slices.Equal(c.Causes, other.Causes)
}

// ClaimOf returns a policy's claim, or an empty one.
func (r Record) ClaimOf(uid types.UID) Claim {
	if i := slices.IndexFunc(r, func(c Claim) bool { return c.UID == uid }); i >= 0 {
		return r[i]
	}
	return Claim{}
}

// claims tells whether any policy owns a taint with this key and effect.
func (r Record) claims(id taintID) bool {
	return slices.ContainsFunc(r, func(c Claim) bool { return id.in(c.Taints) != nil })
}

func (r Record) equivalent(other Record) bool { return slices.EqualFunc(r, other, Claim.equivalent) }

func (r Record) sortByPolicy() {
	slices.SortFunc(r, func(a, b Claim) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.UID, b.UID))
	})
}

// writeTo stores the record on a node. An empty record leaves no annotation.
func (r Record) writeTo(node *corev1.Node) {
	if len(r) == 0 {
		delete(node.Annotations, v1alpha1.TaintsAnnotation)
		return
	}
	// Strings, numbers and booleans always encode.
	text, _ := json.Marshal(encodedRecord{Version: recordVersion, Policies: r})
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, v1alpha1.TaintsAnnotation, string(text))
}
