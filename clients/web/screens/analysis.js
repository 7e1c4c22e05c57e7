import "./first.js";
import { openAnalysis, showAnalysisPly, switchVariation } from "../control/analysis.js";
import { state } from "../state.js";
import { analysisView } from "../views/analysis.js";
import { setupView } from "../views/setup.js";

/** @type {PageScreen} */
export const analysisScreen = {
  open: openAnalysis,
  view() {
    const { analysis } = state;
    return (
      analysis && (analysis.setup ? setupView(analysis, analysis.setup) : analysisView(analysis))
    );
  },
  title: () => "Analysis",
  step(down, across) {
    const { analysis } = state;
    if (!analysis || analysis.setup) return false;
    if (down) return switchVariation(analysis, down);
    showAnalysisPly(analysis, analysis.ply + across);
    return true;
  },
  isBusy: () => !!(state.analysis?.setup || state.analysis?.pasted),
};
