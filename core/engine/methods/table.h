#pragma once

#include "core/engine/methods/method.h"

namespace outspan {

MethodGradient qa_gradient, mlm_gradient, mlm_qa_gradient, mlm_qalt_gradient, fomaml_gradient, maml_gradient,
    reptile_gradient, distill_gradient;

// The mathematics of each row in core/experiment/methods.cpp.
inline MethodGradient& gradient_function(Method method) {
  static const std::map<std::string, MethodGradient*> table = {
      {"qa", qa_gradient},              //
      {"mlm", mlm_gradient},            //
      {"mlm-qa", mlm_qa_gradient},      //
      {"mlm-qalt", mlm_qalt_gradient},  //
      {"fomaml", fomaml_gradient},      //
      {"maml", maml_gradient},          //
      {"reptile", reptile_gradient},    //
      {"distill", distill_gradient},
  };
  return *table.at(facts_of(method).name);
}

}  // namespace outspan
