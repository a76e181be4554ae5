"""The lessons: each a question, an experiment that answers it, and the controls that matter."""

from dataclasses import dataclass
from typing import Any

from driftlab.experiment import Experiment
from driftlab.presets import GUZY


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    look_for: str
    equation: str  # LaTeX
    symbols: str
    experiment: Experiment
    controls: dict[str, tuple[str, ...]]  # paths of settings, each with the choices to offer if not all

    def sliders(self, experiment: Experiment) -> list[str]:
        """The controls that slide in the player."""
        return [path for path in self.controls if path.startswith("models.") and experiment.has(path)]


def _run(topic: str, stream: Any, *models: Any, seed: int = 0, **shown: Any) -> Experiment:
    return Experiment.of(stream, models, seed, analysis={"name": "lesson", "topic": topic} | shown)


def _forgetting(lam: float, **more: Any) -> dict[str, Any]:
    return {"name": "forgetting", "lam": lam} | more


_LESSONS = [
    Lesson(
        "Kinds of drift",
        "In what ways can a stream change?",
        "Press play, and watch the true curve. In **real** drift the curve itself changes: at once, sample "
        "by sample, by bending, or back and forth, and the error rises when it does. In **virtual** drift "
        "only the dots move; the curve stays, and the error stays low.",
        r"\text{real: } P_n(y \mid x) \text{ changes} \\ \text{virtual: only } P_n(x) \text{ changes}",
        "Pₙ is the distribution of the nth sample.",
        _run("kinds", "sudden", _forgetting(0.9995), position=0.51),
        {"stream": ("sudden", "gradual", "incremental", "recurring", "virtual")},
    ),
    Lesson(
        "Never forgetting",
        "Why does a learner that never forgets fail?",
        "The stationary estimator averages every curve that it has ever seen, so it falls further and "
        "further behind. The one that forgets keeps up. Raise the drift speed, and the gap between them "
        "widens.",
        r"\hat\varphi_n(x) = \frac{\sum_{i \le n} w_i Y_i}{\sum_{i \le n} w_i}",
        "A mean of all Y, weighted by their nearness to x.",
        _run("forgetting", "moving", "stationary", _forgetting(0.999), focus=1, position=0.5),
        {"stream.speed": ()},
    ),
    Lesson(
        "Memory",
        "How much should a learner remember?",
        "Drag λ. With a memory of 20 samples the estimate shakes with the noise; with 20,000 it is smooth "
        "but late. The error is lowest in between, near 1,000.",
        r"w_i \propto \lambda^{\,n-i}, \qquad \text{memory} = \frac{1}{1-\lambda}",
        "wᵢ is the weight of sample i, after n samples.",
        _run("memory", "moving", _forgetting(0.95), position=0.3),
        {"models.0.lam": ()},
    ),
    Lesson(
        "Window or λ",
        "Is a sliding window better than a forgetting factor?",
        "These two are equally noisy before the drift. After it, λ reacts sooner, but keeps a fading trace "
        "of the old curve. The window starts slower, and is wholly rid of it after W samples.",
        r"W \approx \frac{1+\lambda}{1-\lambda}",
        "The window that is as noisy as a given λ.",
        _run("window", "sudden", _forgetting(0.9998), {"name": "window", "W": 10_000}, position=0.55),
        {"models.0.lam": (), "models.1.W": ()},
    ),
    Lesson(
        "Bandwidth",
        "How far along x should a sample reach?",
        "Drag D. At 0.3 each point of the curve rests on few samples, and it is jagged; at 20 the peaks are "
        "flattened. The error is lowest in between, near 2.",
        r"w_i \propto \frac{1}{h} K\!\left(\frac{x - X_i}{h}\right), \qquad h = D\,M^{-H}",
        "K is the kernel; M counts the samples in memory.",
        _run("bandwidth", "stationary", _forgetting(0.999, D=0.3), position=0.5),
        {"models.0.D": ()},
    ),
    Lesson(
        "Changing noise",
        "What if the noise drifts, and the curve does not?",
        "Look at the right-hand panel. The true variance rises; the tracker that forgets follows it, and the "
        "stationary one stays too low. Yet for the curve, which holds still, never forgetting is the better.",
        r"\hat\sigma_n^2(x) = \frac{\sum_i w_i\,(Y_i - \hat\varphi_i(X_i))^2}{\sum_i w_i}",
        "A mean of squared residuals, with the weights wᵢ.",
        _run("noise", "noisy", _forgetting(0.9999), "stationary", target="variance", position=0.6),
        {"analysis.target": (), "models.0.lam": ()},
    ),
    Lesson(
        "Submodels",
        "Must a network relearn a concept that it has met before?",
        "The plain MLP overwrites each concept with the next: catastrophic forgetting. D25 stores submodels "
        "and returns to an old one (see the strip under the curves), so it recovers sooner. When the "
        "concepts do not return, its lead shrinks.",
        r"\text{alarm when } p + s > p_{\min} + 1.5\, s_{\min}",
        "p is the error rate, and s its standard deviation.",
        _run("submodels", "clusters", "mlp", "d25", seed=GUZY.seed, focus=1, position=0.42),
        {"stream.returning": ()},
    ),
    Lesson(
        "Recovery",
        "How are restoration time and loss read?",
        "The bracket spans the chunks spent under the 95% line: that share of the stream is the restoration "
        "time. The arrow is the loss. Now click the majority class: it has almost no dip, only because it "
        "never learned. So always read the accuracy beside them.",
        r"T_R = \frac{t_2 - t_1}{T}, \qquad "
        r"L = \frac{\mathrm{Acc} - \mathrm{Acc}_{\mathrm{lowest}}}{\mathrm{Acc}}",
        "T counts all chunks; Acc is the level round the drift.",
        _run("recovery", "clusters", "mlp", "majority", seed=GUZY.seed, drift=2, smoothing=1, position=0.27),
        {"analysis.drift": ()},
    ),
]
LESSONS = {lesson.experiment.analysis["topic"]: lesson for lesson in _LESSONS}
