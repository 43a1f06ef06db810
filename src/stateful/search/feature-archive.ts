// An archive of the shortest known sequence for each feature, as in Go-Explore and MAP-Elites.
import type { Random } from '../../solving/random.js';
import { FEATURE_COUNT, getFeatureWeight, isPrimaryFeature, isRequiredFeature } from './features.js';
import { getPath, type SearchNode } from './search-node.js';

const TOURNAMENT_SIZE = 24;
const PRIMARY_PROBABILITY = 0.7;

/** How often each feature has occurred. */
export class FeatureCounts {
  private readonly counts = new Uint32Array(FEATURE_COUNT);

  recordFeatures(features: readonly number[]): void {
    for (const feature of features) this.counts[feature]!++;
  }

  getCount(feature: number): number {
    return this.counts[feature]!;
  }

  /** Returns the count-based exploration bonus of `features`. */
  getNovelty(features: readonly number[]): number {
    let novelty = 0;
    for (const feature of features) novelty += getFeatureWeight(feature) / (1 + this.counts[feature]!);
    return novelty;
  }
}

export class FeatureArchive {
  private readonly nodesByFeature = new Map<number, SearchNode>();
  private readonly features: number[] = [];
  private readonly primaryFeatures: number[] = [];
  private readonly selectionCounts = new Map<FeatureCounts, FeatureCounts>();
  private readonly requiredFeatures: number[] = [];
  private pendingFeatures: number[] = [];

  constructor(private readonly random: Random) {}

  private getSelectionCounts(counts: FeatureCounts): FeatureCounts {
    return this.selectionCounts.getOrInsertComputed(counts, () => new FeatureCounts());
  }

  addNode(node: SearchNode, features: readonly number[] = node.features): void {
    for (const feature of features) {
      const known = this.nodesByFeature.get(feature);
      if (!known) (isPrimaryFeature(feature) ? this.primaryFeatures : this.features).push(feature);
      if (!known && isRequiredFeature(feature))
        for (const list of [this.pendingFeatures, this.requiredFeatures]) list.push(feature);
      if (!known || node.depth < known.depth) this.nodesByFeature.set(feature, node);
    }
  }

  /** Returns the node of a required feature that has not occurred in `counts`. Each feature is returned once. */
  takeRequiredNode(counts: FeatureCounts): SearchNode | undefined {
    this.pendingFeatures = this.pendingFeatures.filter((feature) => counts.getCount(feature) === 0);
    // A node's first feature is its scenario, and scenarios precede boundaries. Otherwise the index -1 takes the newest.
    const index = this.pendingFeatures.findLastIndex(
      (feature) => this.nodesByFeature.get(feature)!.features[0] === feature,
    );
    return this.nodesByFeature.get(this.pendingFeatures.splice(index, 1)[0] ?? -1);
  }

  /** Returns a state-changing node of the required feature that is rarest in `counts`, so that it is probed again. */
  pickRarestChange(counts: FeatureCounts): SearchNode | undefined {
    const selectionCounts = this.getSelectionCounts(counts);
    // A replay can miss its feature, so the attempts count too.
    const getVisitCount = (feature: number): number => counts.getCount(feature) + selectionCounts.getCount(feature);
    const changes = this.requiredFeatures.filter((feature) => this.nodesByFeature.get(feature)!.changesState);
    const [rarest] = this.random
      .toShuffled(changes)
      .slice(0, Math.ceil(changes.length / 2))
      .sort((a, b) => getVisitCount(a) - getVisitCount(b));
    if (rarest !== undefined) selectionCounts.recordFeatures([rarest]);
    return this.nodesByFeature.get(rarest ?? -1);
  }

  /** Returns a node of at most `maxDepth` for a feature that is rare in `counts` and was seldom selected. */
  pickRareNode(counts: FeatureCounts, maxDepth: number): SearchNode | undefined {
    let best: { feature: number; node: SearchNode; score: number } | undefined;
    const features = this.random.nextBoolean(PRIMARY_PROBABILITY) ? this.primaryFeatures : this.features;
    const selectionCounts = this.getSelectionCounts(counts);
    for (let i = 0; i < TOURNAMENT_SIZE && features.length > 0; i++) {
      const feature = this.random.pickElement(features);
      const node = this.nodesByFeature.get(feature)!;
      const visitCount = 1 + counts.getCount(feature) + selectionCounts.getCount(feature);
      const score = getFeatureWeight(feature) / visitCount / (8 + node.depth);
      if (node.depth <= maxDepth && score > (best?.score ?? 0)) best = { feature, node, score };
    }
    if (best) selectionCounts.recordFeatures([best.feature]);
    return best?.node;
  }

  /** Returns the path with the greatest novelty per call among several of `pickRareNode`. */
  pickNovelPath(counts: FeatureCounts, maxDepth: number, candidateCount: number): SearchNode[] {
    let best: SearchNode[] = [];
    let bestScore = 0;
    for (let i = 0; i < candidateCount; i++) {
      const node = this.pickRareNode(counts, maxDepth);
      const path = node ? getPath(node) : [];
      const score =
        counts.getNovelty([...new Set(path.flatMap(({ features }) => features.filter(isPrimaryFeature)))]) /
        (16 + path.length);
      if (score > bestScore) [best, bestScore] = [path, score];
    }
    return best;
  }
}
