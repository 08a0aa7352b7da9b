"""What the lectures print at each erratum and remark: their own formulas, in their own symbols."""

from typing import NamedTuple


class Excerpt(NamedTuple):
    """A formula and its place. It has no `text` where the lecture makes its point in words.

    In `text`, w~ is the error vector, w^o the minimiser, ^T a transpose and := a definition.
    """

    place: str
    text: str = ""
    latex: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.text or '(words only)'}"


_NOISE_POWER = "E[||s_i(w_{i-1})||^2 | F_{i-1}]"
_FILTRATION = "F_{i-1} := filtration {w_{-1}, w_o, w_1, ..., w_{i-1}}"
_SLOPE = "gamma(i) h_i^T/(1 + e^(gamma(i) h_i^T w_{i-1}))"
_SLOPE_LATEX = (
    r"\frac{\gamma(i) \mathbf{h}_i^\top}{1 + e^{\gamma(i) \mathbf{h}_i^\top \mathbf{w}_{i-1}}}"
)
_RECURSION = "E||w~_i||^2 <= alpha E||w~_{i-1}||^2 + mu^2 sigma_s^2"

EXCERPTS: dict[str, tuple[Excerpt, ...]] = {
    "E1": (
        Excerpt(
            "slide 49, first line",
            "limsup_{i -> oo} ||E w~_i|| = O(mu)",
            r"\limsup_{i \rightarrow \infty} \|\mathbb{E} \tilde{w}_i\| = O(\mu)",
        ),
    ),
    "E2": (
        Excerpt(
            "slide 49, third line",
            "limsup_{i -> oo} E||w~_i||^4 = O(mu^2)",
            r"\limsup_{i \rightarrow \infty} \mathbb{E} \|\tilde{w}_i\|^4 = O(\mu^2)",
        ),
    ),
    "E3": (
        Excerpt(
            "(3.97), slide 94",
            "grad_{w^T} J(w_{i-1}) = (integral_0^1 grad_w^2 J(w^o - t w~_{i-1}) dt)_{:= H_{i-1}}"
            " w~_{i-1}",
            r"\nabla_{w^\top} J(\mathbf{w}_{i-1}) = \underbrace{\left( \int_0^1 \nabla_w^2"
            r" J(w^o - t\tilde{\mathbf{w}}_{i-1}) dt \right)}_{\triangleq \mathbf{H}_{i-1}}"
            r" \tilde{\mathbf{w}}_{i-1}",
        ),
    ),
    "E4": (
        Excerpt(
            "(3.110), slide 101",
            "mu(i) = tau/(i + 1), xi > 0",
            r"\mu(i) = \frac{\tau}{i+1}, \quad \xi > 0",
        ),
    ),
    "E5": (
        Excerpt(
            "after (3.156), slide 130",
            "mu < 2 nu (delta^2 + beta^2)",
            r"\mu < 2\nu(\delta^2 + \beta^2)",
        ),
    ),
    "E6": (
        Excerpt(
            "(3.160), slide 132",
            "E[||s_i(w_{i-1})||^4 | F_{i-1}] <= beta_4^4 ||w~_{i-1}||^4 + sigma_s4^4",
            r"\mathbb{E} [\|\mathbf{s}_i(\mathbf{w}_{i-1})\|^4 \mid \mathcal{F}_{i-1}]"
            r" \leq \beta_4^4 \|\tilde{\mathbf{w}}_{i-1}\|^4 + \sigma_{s4}^4",
        ),
    ),
    "E7": (Excerpt("after (3.80), slide 81", "|1 - a_1| < 1", "|1 - a_1| < 1"),),
    "E8": (
        Excerpt(
            "(3.22), slide 34",
            f"{_NOISE_POWER} <= 4 c ||w~_{{i-1}}||^2 + 4 sigma_v^2 Tr(R_u)",
            r"\mathbb{E} [ \|s_i(\mathbf{w}_{i-1})\|^2 | \mathcal{F}_{i-1} ]"
            r" \leq 4c \|\tilde{\mathbf{w}}_{i-1}\|^2 + 4\sigma_v^2 \text{Tr}(R_u)",
        ),
        Excerpt(
            "(3.63), slide 70",
            "E[||s_i(w_{i-1})||^4 | F_{i-1}] <= 128 (E||R_u - u_i^T u_i||^4) ||w~_{i-1}||^4"
            " + 128 (E||u_i||^4) (E||v(i)||^4)",
            r"\mathbb{E} [\|\mathbf{s}_i(\mathbf{w}_{i-1})\|^4 | \mathcal{F}_{i-1}]"
            r" \leq 128 (\mathbb{E} \|R_u - \mathbf{u}_i^\top \mathbf{u}_i\|^4)"
            r" \|\tilde{\mathbf{w}}_{i-1}\|^4"
            r" + 128 (\mathbb{E} \|\mathbf{u}_i\|^4) (\mathbb{E} \|\mathbf{v}(i)\|^4)",
        ),
        Excerpt(
            "(3.128), slide 116",
            f"{_NOISE_POWER} <= c ||w~_{{i-1}}||^2 + sigma_v^2 Tr(R_u)",
            r"\mathbb{E} [ \| \mathbf{s}_i(\mathbf{w}_{i-1}) \|^2 | \mathcal{F}_{i-1} ]"
            r" \leq c \| \tilde{\mathbf{w}}_{i-1} \|^2 + \sigma_v^2 \text{Tr}(R_u)",
        ),
    ),
    "E9": (
        Excerpt(
            "Example A, slide 37",
            "E[s_i(w_{i-1}) | F_{i-1}] = 0",
            r"\mathbb{E} [ s_i(w_{i-1}) | \mathcal{F}_{i-1} ] = 0",
        ),
        Excerpt(
            "Example A, slide 37",
            f"{_NOISE_POWER} <= Tr(R_h)",
            r"\mathbb{E} [\|s_i(w_{i-1})\|^2 | \mathcal{F}_{i-1}] \leq \text{Tr}(R_h)",
        ),
    ),
    "E10": (
        Excerpt(
            "(3.170), first line, slide 139",
            "E||w~_i||^2 <= (tau^2 sigma_s^2/(nu tau/h - 1))^(1/i) + o(1/i), nu tau/h > 1",
            r"\mathbb{E} \|\tilde{w}_i\|^2 \leq \left( \frac{\tau^2 \sigma_s^2}{\nu\tau/h - 1}"
            r" \right)^{\frac{1}{i}} + o\left(\frac{1}{i}\right), \quad \nu\tau/h > 1",
        ),
    ),
    "E11": (
        Excerpt(
            "second lecture, Theorem 6, part 2",
            "E[x_{t+1} | H_t] <= x_t + y_t z_t",
            r"\mathbb{E}[\mathbf{x}_{t+1}|\mathcal{H}_t]"
            r" \leq \mathbf{x}_t + \mathbf{y}_t \mathbf{z}_t",
        ),
    ),
    "E12": (
        Excerpt(
            "second lecture, page 79, condition 1",
            "V(theta) >= 0",
            r"V(\boldsymbol{\theta}) \ge 0",
        ),
        Excerpt(
            "second lecture, page 79, condition 2",
            "grad V(theta*) = 0",
            r"\nabla V(\boldsymbol{\theta}^{\star}) = 0",
        ),
        Excerpt(
            "second lecture, Theorem 7, conclusion",
            "theta^(t) -> theta* w.p. 1",
            r"\boldsymbol{\theta}^{(t)} \longrightarrow \boldsymbol{\theta}^{\star} \quad w.p. \ 1",
        ),
    ),
    "E13": (
        Excerpt(
            "Lemma 3.1, (3.37), slide 52",
            _RECURSION,
            r"\mathbb{E} \|\tilde{\mathbf{w}}_i\|^2"
            r" \leq \alpha \mathbb{E} \|\tilde{\mathbf{w}}_{i-1}\|^2 + \mu^2 \sigma_s^2",
        ),
        Excerpt(
            "Lemma 3.5, (3.141), slide 121",
            _RECURSION,
            r"\mathbb{E} \|\tilde{w}_i\|^2"
            r" \leq \alpha \mathbb{E} \|\tilde{w}_{i-1}\|^2 + \mu^2 \sigma_s^2",
        ),
        Excerpt("slide 31, last point"),
    ),
    "E14": (Excerpt("slides 30 and 31"),),
    "E15": (
        Excerpt(
            "Recall 2, slide 28",
            "a = o(mu) => |a| is some higher power in mu",
            r"a = o(\mu) \implies |a| \text{ is some higher power in } \mu",
        ),
    ),
    "E16": (
        Excerpt("after (3.111), slide 102", "nu tau > 1", r"\nu\tau > 1"),
        Excerpt("after (3.170), slide 139", "nu tau/h > 1", r"\nu\tau/h > 1"),
    ),
    "E17": (
        Excerpt(
            "(3.114), slide 108",
            "0 < (nu/h) I_hM <= grad_w^2 J(w) <= (delta/h) I_hM",
            r"0 < \frac{\nu}{h} I_{hM} \leq \nabla_w^2 J(w) \leq \frac{\delta}{h} I_{hM}",
        ),
        Excerpt("slide 109, and Lemma 3.6 on slide 134"),
    ),
    "E18": (
        Excerpt(
            "second lecture, the recursion, second line",
            "theta^(t) + alpha^(t) [(F theta^(t) - theta*) + (theta* - theta^(t))]",
            r"\boldsymbol{\theta}^{(t)} + \alpha^{(t)} \left[(F \boldsymbol{\theta}^{(t)}"
            r" - \boldsymbol{\theta}^{\star})"
            r" + (\boldsymbol{\theta}^{\star} - \boldsymbol{\theta}^{(t)}) \right]",
        ),
        Excerpt(
            "second lecture, the recursion, third line",
            "theta^(t) + alpha^(t) [w^(t) + (theta* - theta^(t))]",
            r"\boldsymbol{\theta}^{(t)} + \alpha^{(t)} \left[w^{(t)}"
            r" + (\boldsymbol{\theta}^{\star} - \boldsymbol{\theta}^{(t)}) \right]",
        ),
        Excerpt(
            "second lecture, Lemma 4, hypothesis",
            "E[w^(t) | H_t] = 0",
            r"\mathbb{E}[w^{(t)}|\mathcal{H}_t] = 0",
        ),
    ),
    "E19": (
        Excerpt(
            "second lecture, Lemma 4, part 1",
            "grad V(theta^(t))^T E[s(w^(t), theta^(t)) | H_t] <= -c_1 ||grad V(theta)||^2",
            r"\nabla V(\boldsymbol{\theta}^{(t)})^T"
            r" \mathbb{E}[s(w^{(t)}, \boldsymbol{\theta}^{(t)}) | \mathcal{H}_t]"
            r" \leq -c_1 \|\nabla V(\boldsymbol{\theta})\|^2",
        ),
        Excerpt("second lecture, page 83"),
    ),
    "E20": (
        Excerpt(
            "(3.20), slide 33",
            _FILTRATION,
            r"\mathcal{F}_{i-1} \stackrel{\Delta}{=} \text{filtration }"
            r" \{\mathbf{w}_{-1}, \mathbf{w}_o, \mathbf{w}_1, \dots, \mathbf{w}_{i-1}\}",
        ),
        Excerpt(
            "Example A, slide 36",
            f"s(w_{{i-1}}) = E[{_SLOPE}] - {_SLOPE}",
            rf"s(\mathbf{{w}}_{{i-1}}) = \mathbb{{E}} \left[ {_SLOPE_LATEX} \right]"
            f" - {_SLOPE_LATEX}",
        ),
        Excerpt(
            "Example A, slide 37",
            _FILTRATION,
            r"\mathcal{F}_{i-1} \triangleq \text{filtration } \{w_{-1}, w_o, w_1, \dots, w_{i-1}\}",
        ),
        Excerpt(
            "(3.70), fifth term, slide 74",
            "4 mu^2 ||s_i(w_{i-1})||^2 [w~_{i-1}^T (I_M - mu H_{i-1}) mu s(w_{i-1})]",
            r"4\mu^2 \|\mathbf{s}_i(\mathbf{w}_{i-1})\|^2 \left[ \tilde{\mathbf{w}}_{i-1}^\top"
            r" (I_M - \mu \mathbf{H}_{i-1}) \mu \mathbf{s}(\mathbf{w}_{i-1}) \right]",
        ),
    ),
    "E21": tuple(
        Excerpt(place, reference, rf"\text{{{reference}}}")
        for place, reference in [
            ("after (3.60), slide 68", "Examples 3.1 and 3.2"),
            ("before (3.71), slide 75", "third term"),
            ("around (3.116), slide 110", "(3.4) and (3.93)"),
            ("before (3.148), slide 125", "(3.117)"),
            ("in (3.153), slide 128", "(3.138)"),
        ]
    ),
    "E22": (
        Excerpt(
            "Example B, slide 46, with no number",
            "sigma_s^2 -> 4 sigma_v^2 Tr(R_u), beta^2 -> 4 c",
            r"\sigma_s^2 \rightarrow 4\sigma_v^2 \text{Tr}(R_u), \quad \beta^2 \rightarrow 4c",
        ),
    ),
    "E23": (
        Excerpt(
            "Example B, slide 46",
            "sigma_s^2 -> Tr(R_h), beta^2 = 0",
            r"\sigma_s^2 \rightarrow \text{Tr}(R_h), \quad \beta^2 = 0",
        ),
        Excerpt(
            "Example C, slide 71",
            "sigma_s4^4 -> 16 E||h_i||^4, beta_4^4 = 0",
            r"\sigma_{s4}^4 \rightarrow 16 \mathbb{E} \|h_i\|^4, \quad \beta_4^4 = 0",
        ),
    ),
    "E24": (Excerpt("second lecture, page 78"),),
}
