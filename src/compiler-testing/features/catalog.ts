import { CHECK_FEATURES, DATA_FEATURES, LEXICAL_FEATURES } from './data.js';
import { CONTROL_FLOW_FEATURES, DATAFLOW_FEATURES, EXPRESSION_FEATURES } from './expressions.js';
import type { Feature } from './feature.js';
import { PROCEDURE_FEATURES } from './procedures.js';

/**
 * Ordered from basic to advanced: a feature's probes may depend on earlier features, and a failure is attributed to the
 * earliest faulty one.
 */
export const FEATURE_GROUPS = {
  Expressions: EXPRESSION_FEATURES,
  'Branches and loops': CONTROL_FLOW_FEATURES,
  'Values that change': DATAFLOW_FEATURES,
  Data: DATA_FEATURES,
  Text: LEXICAL_FEATURES,
  Procedures: PROCEDURE_FEATURES,
  'Run-time faults': CHECK_FEATURES,
};

const ALL_FEATURES = {
  ...EXPRESSION_FEATURES,
  ...CONTROL_FLOW_FEATURES,
  ...DATAFLOW_FEATURES,
  ...DATA_FEATURES,
  ...LEXICAL_FEATURES,
  ...PROCEDURE_FEATURES,
  ...CHECK_FEATURES,
};

export type FeatureId = keyof typeof ALL_FEATURES;
export const FEATURES: Readonly<Record<FeatureId, Feature>> = ALL_FEATURES;
export const FEATURE_IDS = Object.keys(ALL_FEATURES) as FeatureId[];
