/* Tells the user about a change that a guard holds back. */
#ifndef CDNS_SAFETY_REFUSAL_REPORT_H
#define CDNS_SAFETY_REFUSAL_REPORT_H

#include "safety/proposal.h"

void cdns_report_refusal(const cdns_name_check *check, const cdns_proposal *proposal);

#endif
