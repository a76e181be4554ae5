"""For each real file: the options to run it with, and the rows that are then complete."""

REAL_FILES = {
    "T1.csv": ({"x": "Wind Speed (m/s)", "y": "LV ActivePower (kW)"}, 50_530),
    "AirQualityUCI.csv": ({"x": "PT08.S1(CO)", "y": "CO(GT)", "missing": -200}, 7344),
    "day.csv": ({"x": "temp", "y": "cnt"}, 731),
    "datatraining.txt": ({"target": "Occupancy"}, 8143),
    "usenet1.arff": ({"target": "interesting"}, 1500),
    "elecNormNew.arff": ({"target": "class"}, 45_312),
}
