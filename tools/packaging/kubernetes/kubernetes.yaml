# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Makes a pod's PriorityClass its priority, weight and cap on the accelerator.
# A node never learns the class, so the API server copies the three into the
# pod's annotations, where the node's "xsched" handler reads them.

apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: xsched
handler: xsched
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: xsched-urgent
value: 10
preemptionPolicy: Never
description: Goes first on the accelerator.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: xsched-batch
value: -10
preemptionPolicy: Never
description: Uses the accelerator while no other pod wants it.
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: xsched
spec:
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  # The policy runs once for each class, which is then "params".
  paramKind:
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - key: xsched/exempt
          operator: NotIn
          values: ["true"]
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, gpu-operator]
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  matchConditions:
    - name: own-class
      expression: >-
        !has(object.spec.priorityClassName) ||
        object.spec.priorityClassName == params.metadata.name
    # Other pods may land on nodes that have no handler.
    - name: uses-accelerator
      expression: >-
        object.spec.?priorityClassName.orValue("").startsWith("xsched-") ||
        object.spec.?runtimeClassName.orValue("") in ["xsched", "nvidia"] ||
        object.metadata.?annotations.orValue({}).exists(key,
          key.startsWith("xsched/")) ||
        has(object.spec.resourceClaims) ||
        (object.spec.containers + object.spec.?initContainers.orValue([])).exists(c,
          c.?resources.?limits.orValue({}).exists(name, name.matches(
            "^(nvidia[.]com/(gpu|mig-)|amd[.]com/gpu|[gn]pu[.]intel[.]com/|" +
            "huawei[.]com/(Ascend|npu)|iluvatar[.](ai|com)/)") &&
            string(c.resources.limits[name]) != "0"))
  variables:
    - name: given
      expression: >-
        has(object.spec.priorityClassName) ?
        params.metadata.?annotations.orValue({}) : {}
    # Ten digits have to fit into -255 to 255, in the same order.
    - name: value
      expression: object.spec.?priority.orValue(0)
    - name: digits
      expression: string(variables.value).replace("-", "")
    - name: priority
      expression: >-
        size(variables.digits) < 3 ? int(variables.value) :
        (variables.value < 0 ? -1 : 1) * (100 + 10 * (size(variables.digits) - 3) +
          int(variables.digits.charAt(0)))
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          (has(object.metadata.annotations) ? [] :
           [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}]) +
          [JSONPatch{op: "add", path: "/metadata/annotations/xsched~1priority",
             value: variables.given[?"xsched/priority"].orValue(
               string(variables.priority))},
           JSONPatch{op: "add", path: "/metadata/annotations/xsched~1weight",
             value: variables.given[?"xsched/weight"].orValue("100")},
           JSONPatch{op: "add", path: "/metadata/annotations/xsched~1cap",
             value: variables.given[?"xsched/cap"].orValue("100")}]
    # The handler wraps NVIDIA's. Any other class may be a sandbox, which a pod
    # must not lose silently, so it is left for the next policy to refuse.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          object.spec.?runtimeClassName.orValue("nvidia") != "nvidia" ? [] :
          [JSONPatch{op: "add", path: "/spec/runtimeClassName", value: "xsched"}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: xsched
spec:
  policyName: xsched
  paramRef:
    selector: {}
    parameterNotFoundAction: Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: xsched-pods
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - key: xsched/exempt
          operator: NotIn
          values: ["true"]
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, gpu-operator]
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        # An update of the status can change annotations too.
        resources: [pods, pods/status, pods/ephemeralcontainers]
  matchConditions:
    - name: has-settings
      expression: >-
        [object, oldObject].exists(pod, pod != null &&
          pod.metadata.?annotations.orValue({}).exists(key, key.startsWith("xsched/")))
  variables:
    - name: newContainers
      expression: >-
        oldObject == null ?
        object.spec.containers + object.spec.?initContainers.orValue([]) :
        object.spec.?ephemeralContainers.orValue([]).filter(c,
          !oldObject.spec.?ephemeralContainers.orValue([]).exists(old, old.name == c.name))
  validations:
    - expression: >-
        oldObject == null ||
        ["xsched/priority", "xsched/weight", "xsched/cap"].all(key,
          object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key])
      reason: Forbidden
      message: >-
        a pod's xsched/ annotations come from its PriorityClass, and cannot be
        changed
    - expression: >-
        oldObject != null || object.spec.?runtimeClassName.orValue("") == "xsched"
      reason: Forbidden
      message: >-
        a pod that uses an accelerator needs the RuntimeClass xsched: leave
        runtimeClassName out, or have the namespace labelled xsched/exempt=true
    # Runtimes put a capability's name in upper case by Unicode's rules, which
    # turn some other letters into ASCII.
    - expression: >-
        !variables.newContainers.exists(c,
          c.?securityContext.?privileged.orValue(false) ||
          c.?securityContext.?capabilities.?add.orValue([]).exists(name,
            name.matches("(?i)^(CAP_)?(SYS_NICE|ALL)$|[^ -~]")))
      reason: Forbidden
      message: >-
        a container that is privileged or has SYS_NICE could raise its own
        priority on the accelerator: drop that, or have the namespace labelled
        xsched/exempt=true
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: xsched-pods
spec:
  policyName: xsched-pods
  validationActions: [Deny]
---
# A mistake in a class would otherwise show only in the logs of its pods.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: xsched-classes
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [scheduling.k8s.io]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [priorityclasses]
  variables:
    - name: given
      expression: object.metadata.?annotations.orValue({})
    - name: priority
      expression: variables.given[?"xsched/priority"].orValue("0").trim()
    - name: weight
      expression: variables.given[?"xsched/weight"].orValue("100").trim()
    - name: cap
      expression: variables.given[?"xsched/cap"].orValue("100").trim()
  validations:
    - expression: >-
        variables.given.all(key, !key.startsWith("xsched/") ||
          key in ["xsched/priority", "xsched/weight", "xsched/cap"])
      message: the annotations are xsched/priority, xsched/weight and xsched/cap
    - expression: >-
        variables.priority.matches("^[-+]?[0-9]{1,9}$") &&
        int(variables.priority) >= -255 && int(variables.priority) <= 255
      message: xsched/priority must be a whole number from -255 to 255
    - expression: variables.weight.matches("^[+]?0*([1-9][0-9]{0,3}|10000)$")
      message: xsched/weight must be a whole number from 1 to 10000
    - expression: variables.cap.matches("^[+]?0*([1-9][0-9]?|100)%?$")
      message: xsched/cap must be a whole percentage from 1 to 100
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: xsched-classes
spec:
  policyName: xsched-classes
  validationActions: [Deny]
